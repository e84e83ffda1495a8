"""Measures models on drawings that they never trained on."""
