"""The Layers panel and menu."""
