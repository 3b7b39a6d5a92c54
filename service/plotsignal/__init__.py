"""plotsignal: says whether a scatter or residual plot shows structure."""
