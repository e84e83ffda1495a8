"""Trains Cycle Sketch GAN between two subjects."""
