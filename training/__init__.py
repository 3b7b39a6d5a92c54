"""Simulators, networks and the seeded commands that rebuild each model."""
