"""The window and its furniture. It lays out what the features give it, and knows none of them by name."""
