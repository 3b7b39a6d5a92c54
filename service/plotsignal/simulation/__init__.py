"""Draws what a null hypothesis would give, for the panels of a lineup."""
