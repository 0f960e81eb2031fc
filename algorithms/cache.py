"""One bounded cache for the stages of every analysis."""

import dataclasses
import functools
import inspect
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any

from cachetools import LRUCache

CAPACITY_BYTES = 1_500_000_000
# Charging every entry a minimum also bounds their number.
SMALLEST_CHARGE = CAPACITY_BYTES // 400

_entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(CAPACITY_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()


def stage[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Remember a stage's output by its arguments, `progress` aside. Pass settings; treat outputs as read-only."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> T:
        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        key = (function, *(value for name, value in call.arguments.items() if name != "progress"))
        with _lock:
            entry = _entries.get(key)
        if entry is None:
            output = function(*args, **kwargs)
            entry = (output, min(max(_bytes_in(output, set()), SMALLEST_CHARGE), CAPACITY_BYTES // 2))
            with _lock:
                _entries[key] = entry
        found: T = entry[0]
        return found

    return remembered


def forget_stages() -> None:
    with _lock:
        _entries.clear()


def _bytes_in(value: Any, seen: set[int]) -> int:
    """A quick estimate that counts arrays and frames, wherever dataclasses and containers hold them."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if hasattr(type(value), "nbytes"):
        return int(value.nbytes)
    if hasattr(type(value), "memory_usage"):
        return int(value.size) * 8
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        sample = value[:50]
        return sum(_bytes_in(item, seen) for item in sample) * len(value) // len(sample)
    return sys.getsizeof(value)
