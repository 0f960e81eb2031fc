"""Cheaper studies whose results can be shown while the real one is awaited."""

from typing import Any

from algorithms.causal.graph_edits import needs_search, search_inputs
from algorithms.causal.result import PRESENTATION
from algorithms.causal.study import Study

_PREPARATION = ("event", "reading", "cut", "as_register", "weight", "weight_kind")


def presentation_of(study: Study) -> dict[str, Any]:
    return {name: getattr(study, name) for name in PRESENTATION}


def drafts_of(study: Study, shown: Study | None) -> list[Study]:
    """The hill climb, the order search before its restarts, and then the final graph without its intervals."""
    late = {name: getattr(study, name) for name in ("observed", "intervened", "advice", *PRESENTATION)}
    if shown and shown.edit(prediction=study.prediction, **late) == study:
        return []
    quick, early = study.edit(resamples=0, arc_resamples=0).edit_at("prediction.folds", 0), []
    searched = shown is not None and needs_search(shown) and search_inputs(shown) == search_inputs(study)
    searched = searched and all(getattr(shown, name) == getattr(study, name) for name in _PREPARATION)
    if needs_search(study) and not searched:
        early.append(quick.edit_at("learning.search", "hill-climb"))
        if study.learning.search == "order":
            early.append(quick.edit_at("learning.restarts", 0))
    return [draft for draft in dict.fromkeys([*early, quick]) if draft != study]
