"""Many plots in one request: listed one by one, or made of one table's groups or columns.

document -> items, each of which can build its plot -> answers -> Holm's adjustment -> ranking
"""

from plotsignal.search.judging import classify_batch
from plotsignal.search.schemas import BatchAnswer, BatchOptions

__all__ = ["BatchAnswer", "BatchOptions", "classify_batch"]
