"""A map as a picture: columns from cause to effect, then places, then SVG."""
