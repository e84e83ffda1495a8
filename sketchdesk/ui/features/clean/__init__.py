"""The Clean panel, the correction brushes, Compare, straightening and batches."""
