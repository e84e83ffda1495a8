"""The pen and its figures, the eraser, and line repair."""
