"""Line repair: redrawing, smoothing, thickening, control points, and keeping joints whole through all of them."""
