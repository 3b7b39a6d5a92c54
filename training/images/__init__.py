"""Plot images with known markers, and the two networks that learn to read them."""
