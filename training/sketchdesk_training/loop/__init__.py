"""The one run loop that every trainer shares."""
