"""Plots drawn by real libraries, for training beside the generator's and for measuring."""
