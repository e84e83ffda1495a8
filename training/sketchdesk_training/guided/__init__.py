"""Training as the Train panel leads an artist through it. Nothing here uses Qt."""
