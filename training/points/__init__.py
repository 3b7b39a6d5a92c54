"""The models that judge points: simulators, networks, null tables."""
