"""The base of the views that only a trained model can fill."""

from typing import Any, Self

from algorithms.prospectivity import Result
from ui.widgets.view import View


class TrainedView(View[Result]):
    def present(self, subject: Any) -> Self:
        self.subject = subject if isinstance(subject, Result) else None
        self.refresh()
        return self
