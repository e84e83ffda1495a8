"""The Translate panel and its player."""
