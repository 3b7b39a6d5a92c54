"""What is known of one request, for its log line and its metrics."""

import random
import time
from contextvars import ContextVar
from dataclasses import dataclass, field

from plotsignal.answers import Answer


@dataclass(slots=True)
class Exchange:
    #: Python seeds the generator anew in each forked worker.
    request_id: str = field(default_factory=lambda: f"{random.getrandbits(96):024x}")
    started: float = field(default_factory=time.perf_counter)
    #: The pattern of the route, never the path that the caller wrote.
    route: str = "none"
    status: int = 500
    #: The code of its problem.
    code: str | None = None
    body_bytes: int = 0
    monitor: str | None = None
    #: The answer that stands for the request: the only one, or the strongest of a batch.
    answer: Answer | None = None


current: ContextVar[Exchange] = ContextVar("exchange")
