"""The SVG of a picture, painted as a PNG."""
