"""Bringing the studies of an older project format up to the present one."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from desktop_app.migrations import causal, discriminant, prospectivity

Json = dict[str, Any]

_STEPS: dict[int, dict[str, list[Callable[[Json], None]]]] = {
    1: {
        "discriminant": discriminant.FROM_FORMAT_1,
        "prospectivity": prospectivity.FROM_FORMAT_1,
        "causal": causal.FROM_FORMAT_1,
    },
}
"""By the format that they start from, and by method. Each step changes a study's JSON in place."""


def migrated(studies: Json, version: int) -> Json:
    for old in range(version, max(_STEPS) + 1):
        for method, study in studies.items():
            for step in _STEPS[old].get(method, ()):
                # What is malformed is left for the study's own validation to name.
                with suppress(KeyError, TypeError, ValueError, AttributeError):
                    step(study)
    return studies
