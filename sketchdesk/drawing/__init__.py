"""Strokes and their geometry: curves, outlines, tracing and rendering."""
