"""The Page menu: its size, cropping, rotating and flipping."""
