"""The widget that shows the page, and takes the pen."""
