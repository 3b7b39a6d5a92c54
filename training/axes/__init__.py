"""Generated plot margins with known text, and the two networks that learn to find and read it."""
