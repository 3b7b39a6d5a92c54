"""The report: one HTML page about an answer. Only `schemas` may be imported at start-up: the rest draws pictures."""
