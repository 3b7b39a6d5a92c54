"""The null hypotheses, one to a file. `base.py` has their type, and `choose.py` picks the one for a plot."""
