"""Whether a plot shows structure: `prepare` checks a plot, and `weigh` finds the evidence for many at once."""

from plotsignal.inference.case import Case, prepare
from plotsignal.inference.verdict import weigh

__all__ = ["Case", "prepare", "weigh"]
