"""Teaches the network that tells a sheet of paper from what lies around it, on made-up photos."""
