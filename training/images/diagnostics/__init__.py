"""Real model fits, as real libraries draw them: for training beside the generator, and for measuring."""
