"""Makes rough sketches, and the ink that each should become, from clean art."""
