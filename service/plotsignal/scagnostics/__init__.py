"""Wilkinson's nine graph-theoretic scagnostics, and the graphs behind them. See docs/scagnostics.md."""

from plotsignal.scagnostics.features import NAMES, measure
from plotsignal.scagnostics.geometry import Graphs, graphs

__all__ = ["NAMES", "Graphs", "graphs", "measure"]
