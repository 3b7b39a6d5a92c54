"""Wilkinson's nine graph-theoretic scagnostics, and the graphs behind them. See docs/scagnostics.md."""

from service.scagnostics.features import NAMES, measure
from service.scagnostics.survey import Graphs, graphs

__all__ = ["NAMES", "Graphs", "graphs", "measure"]
