"""How well the axes of plot images are read."""
