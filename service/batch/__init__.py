"""Many plots in one request: listed one by one, or made of one table's groups or columns.

document -> items, each of which can build its plot -> answers -> Holm's adjustment -> ranking
"""

from service.batch.judging import classify_batch
from service.batch.schemas import BatchAnswer, BatchOptions

__all__ = ["BatchAnswer", "BatchOptions", "classify_batch"]
