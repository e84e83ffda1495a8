"""From strokes to strokes: the same drawing, as another subject."""
