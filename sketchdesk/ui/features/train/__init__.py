"""The Train panel and the model manager."""
