"""The lineup protocol (Buja and others 2009): hide a plot among null plots, and see whether anyone finds it."""
