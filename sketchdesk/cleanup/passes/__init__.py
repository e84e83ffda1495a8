"""Cleans pen strokes as strokes: the passes that stand for one line are clustered, and one curve is fitted to them."""
