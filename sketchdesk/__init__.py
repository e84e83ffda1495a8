"""SketchDesk."""
