"""The HTTP service: the only code that knows HTTP."""
