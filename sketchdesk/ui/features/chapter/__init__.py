"""A chapter or a run of frames: the strip of pages, onion skin, and exporting them all."""
