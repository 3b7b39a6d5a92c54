"""What a fitted model's residuals say about the model that made them."""
