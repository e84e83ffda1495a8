"""Selecting, and the commands that act on a selection."""
