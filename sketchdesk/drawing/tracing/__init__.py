"""From pictures of lines to strokes. The cleaner and the synthesiser share this one tracer."""
