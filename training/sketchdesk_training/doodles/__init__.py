"""Trainers for the model that draws any word, and for the recognisers that pick and judge drawings."""
