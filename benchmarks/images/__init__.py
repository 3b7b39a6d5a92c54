"""How well plot images are read and judged."""
