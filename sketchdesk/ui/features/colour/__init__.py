"""Flats, the bucket, the lasso fill, the eyedropper and the palette."""
