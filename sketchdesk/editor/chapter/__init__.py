"""A chapter, or a run of frames: many pages, of which one is open and only its neighbours are in memory."""
