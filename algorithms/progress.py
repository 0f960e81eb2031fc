"""Progress reports, which are also the points where work can be cancelled."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from algorithms.errors import Cancelled

Progress = Callable[[float, str], None]
"""Takes the fraction done and a phrase. It may raise `Cancelled`, so long loops call it every 100 ms or so."""


def silent(fraction: float, phrase: str) -> None:
    """The default: report to nobody."""


def during(progress: Progress, fraction: float, phrase: str) -> Progress:
    """The callback for one turn of a loop: it can cancel, but the loop's own fraction and phrase stay on show."""
    return lambda *_: progress(fraction, phrase)


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a piece of work that fills `start` to `end` of the whole."""
    return lambda fraction, phrase: progress(start + fraction * (end - start), phrase)


def cancellable[T](work: Callable[[Progress], T], progress: Progress, phrase: str) -> T:
    """For work with long library calls. Cancelling returns at once, and the work stops at its next report."""
    latest, abandoned = (0.0, phrase), False

    def report(fraction: float, phrase: str) -> None:
        nonlocal latest
        if abandoned:
            raise Cancelled
        latest = fraction, phrase

    progress(*latest)
    pool = ThreadPoolExecutor(1, thread_name_prefix="call")
    running = pool.submit(work, report)
    pool.shutdown(wait=False)
    try:
        while not wait([running], timeout=0.03).done:
            progress(*latest)
    finally:
        abandoned = True
    return running.result()
