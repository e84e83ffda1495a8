"""The pen, the eraser and reshaping."""
