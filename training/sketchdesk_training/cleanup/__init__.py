"""Trains the network that cleans sketches."""
