"""New, open, save, export, the clipboard and dropped files."""
