"""The graph's score, and what the last edit did to it."""

from algorithms.causal import Learning, Result


class ScoreTrail:
    def __init__(self) -> None:
        self._last: Result | None = None
        self._change = ""

    def text(self, result: Result, final: bool) -> str:
        """Scores are compared only between finished graphs on the same records."""
        model, name = result.model, result.study.learning.score
        if not model.scores:
            return ""
        labels: dict[str, str] = Learning.model_fields["score"].json_schema_extra["labels"]  # type: ignore[index,assignment]
        score = f"{labels[name]} {model.scores[name]:,.1f}"
        if not final:
            return f"{score}, best so far"
        last, self._last = self._last, result
        if last is None or last.model.records is not model.records or name not in last.model.scores:
            self._change = ""
        elif set(last.network.arcs) != set(result.network.arcs):
            change = round(model.scores[name] - last.model.scores[name], 1)
            self._change = f" ({change:+,.1f}, {'better' if change > 0 else 'worse'})" if change else " (no change)"
        return score + self._change
