"""Decides when a request may compute, and how many bytes of bodies a worker holds.

Light requests and heavy ones wait in separate lanes. Heavy ones compute one at a time, which bounds the memory, and a
light one never queues behind them. A request joins a lane only once its body has arrived, so a slow upload delays no
other. The worker itself bounds the number of requests.
"""

import threading
import time
from collections import deque
from contextlib import suppress
from contextvars import ContextVar

from plotsignal.cost import LIGHT_BYTES, on_heavy
from plotsignal.runtime import return_free_memory
from plotsignal.settings import Settings

#: Light requests that compute at once. With two, a picture does not hold up small plots. More only contend for the GIL.
LIGHT_TURNS = 2
RETRY_AFTER_SECONDS = 1
#: After so much heavy work, freed memory goes back to the system. After less, paging it in again would cost too much.
TRIM_AFTER_SECONDS = 0.1


class Busy(BaseException):
    """There is no room for the request now. Like `asyncio.CancelledError`, it passes every `except Exception`."""

    def __init__(self, reason: str) -> None:
        self.detail = f"The service is busy: {reason}. Send the request again in a moment."


class Lane:
    """A semaphore that serves in order of arrival. With `threading.Semaphore`, newcomers overtake those who wait."""

    def __init__(self, turns: int) -> None:
        self._free = turns
        self._waiting: deque[threading.Lock] = deque()
        self._lock = threading.Lock()

    def enter(self, timeout_seconds: float) -> bool:
        with self._lock:
            if self._free:
                self._free -= 1
                return True
            self._waiting.append(gate := threading.Lock())
            gate.acquire()
        if gate.acquire(timeout=timeout_seconds):
            return True
        with self._lock:
            # The turn may have been handed over just as the time ran out.
            if late := gate in self._waiting:
                self._waiting.remove(gate)
        return not late

    def leave(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().release()
            else:
                self._free += 1


class Admission:
    """What the requests of one worker share."""

    def __init__(self, settings: Settings) -> None:
        self.light, self.heavy = Lane(LIGHT_TURNS), Lane(1)
        self.queue_seconds = settings.queue_seconds
        # One largest body computes while the next arrives.
        self.free_bytes = 2 * settings.max_body_bytes
        self.lock = threading.Lock()


class Ticket:
    """One request's share of an `Admission`, as a context around the request. The functions below act on it."""

    def __init__(self, admission: Admission) -> None:
        self.admission = admission
        self.held_bytes = 0
        self.lane: Lane | None = None
        #: The thread's CPU time when the request turned heavy.
        self.heavy_since: float | None = None

    def __enter__(self) -> "Ticket":
        self._reset = _ticket.set(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _ticket.reset(self._reset)
        on_heavy.set(None)
        self.leave_lane()
        if self.heavy_since is not None and time.thread_time() - self.heavy_since > TRIM_AFTER_SECONDS:
            return_free_memory()
        if self.held_bytes:
            with self.admission.lock:
                self.admission.free_bytes += self.held_bytes

    def leave_lane(self) -> None:
        if self.lane:
            self.lane.leave()
            self.lane = None


#: None where the application is called directly, with no server to protect.
_ticket: ContextVar[Ticket | None] = ContextVar("ticket", default=None)


def hold(arrived_bytes: int, declared_bytes: int) -> None:
    """Account for a body as it arrives. Only real bytes are held, so a stalled upload cannot reserve what it lacks."""
    needed = max(arrived_bytes, declared_bytes)
    if needed <= LIGHT_BYTES or not (ticket := _ticket.get()):
        return
    admission = ticket.admission
    with admission.lock:
        admission.free_bytes += ticket.held_bytes
        # A refused body frees its bytes at once, or those that it competes with would be refused too.
        fits = needed <= admission.free_bytes
        ticket.held_bytes = arrived_bytes if fits else 0
        admission.free_bytes -= ticket.held_bytes
    if not fits:
        raise Busy("it holds as many large bodies as it can")


def take_turn(heavy: bool) -> None:
    """Wait until the request may compute. If it then turns out heavy, `cost.expect` calls this again."""
    if not (ticket := _ticket.get()):
        return
    admission = ticket.admission
    lane = admission.heavy if heavy else admission.light
    if ticket.lane is lane or ticket.lane is admission.heavy:
        return
    ticket.leave_lane()
    if not lane.enter(admission.queue_seconds):
        raise Busy(f"the request waited {admission.queue_seconds:g} s for its turn")
    ticket.lane = lane
    if heavy:
        ticket.heavy_since = time.thread_time()
    on_heavy.set(None if heavy else lambda: take_turn(heavy=True))


def end_turn(answer_bytes: int) -> None:
    """Leave the lane before the answer is sent, which may be slow. Its bytes count as a body's do, if they fit."""
    if ticket := _ticket.get():
        with suppress(Busy):
            hold(max(answer_bytes, ticket.held_bytes), 0)
            ticket.leave_lane()
