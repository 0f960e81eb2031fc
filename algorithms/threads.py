"""Using all cores without BLAS's threads getting in the way."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from algorithms.progress import Progress

MOST_THREADS = 16
CORES = min(MOST_THREADS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_limiting = threading.Lock()
_limits: list[Any] = []


def in_parallel[T, U](work: Callable[[T], U], items: Sequence[T], progress: Progress, phrase: str) -> Iterator[U]:
    """The results in order. Only a few items are in hand at a time, which bounds the memory."""
    with one_blas_thread(), ThreadPoolExecutor(CORES, thread_name_prefix="part") as pool:
        running: deque[Future[U]] = deque()
        try:
            for done in range(len(items)):
                ahead = items[done + len(running) : done + CORES + 1]
                running.extend(pool.submit(work, item) for item in ahead)
                progress(done / len(items), phrase)
                while not wait([running[0]], timeout=0.05).done:
                    progress(done / len(items), phrase)
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads only fight ours. The limit is process-wide, so the last to leave lifts it."""
    with _limiting:
        _limits.append(_limits[0] if _limits else _controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limiting:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()


@cache
def _controller() -> Any:
    return ThreadpoolController()
