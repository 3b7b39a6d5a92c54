"""Loy's 14 shapes: their simulators, and the command that trains the network which names them."""
