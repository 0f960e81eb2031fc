"""The base of the views from which the study is edited."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from algorithms.causal import Result, Study, node_edits
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.phrases import quoted
from ui.widgets.controls import Option
from ui.widgets.questions import ask, nothing
from ui.widgets.view import View

Change = Callable[[Study, Result], Study]
MOST_STATES_OFFERED = 4


class EditingView(View[Result]):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the `Change`."""

    def request(self, text: str, change: Change) -> None:
        """An edit that would merge or drop typed probabilities says so first."""
        try:
            stakes = (
                node_edits.tables_at_stake(self.subject, change(self.subject.study, self.subject))
                if self.subject
                else []
            )
        except InputError:
            # The workbench makes the edit again, and shows why it is refused.
            stakes = []
        if stakes and self.subject:
            self._ask_about(self.subject, stakes, text, change)
        else:
            self.edited.emit(text, change)

    def _ask_about(self, shown: Result, stakes: list[tuple[str, str]], text: str, change: Change) -> None:
        names, cause = [name for name, _ in stakes], stakes[0][1]
        states = shown.network.states[shown.network.numbers[cause]]
        after = change(shown.study, shown)

        def keeping(state: str, study: Study, result: Result) -> Study:
            for name in names:
                study = node_edits.keep_rows(study, result, name, cause, state)
            return change(study, result)

        go_on = partial(self.edited.emit, text, change)
        if cause in names or any(node.name == cause and node.states != states for node in after.nodes):
            question = tr(
                "This drops the probabilities that {names} hold for a state of '{cause}', and scales the rest to 1.",
                names=quoted(names),
                cause=cause,
            )
            answers = [Option("drop", tr("Drop them"), go_on)]
        else:
            question = tr(
                "The probabilities of {names} depend on '{cause}'. Which rows should stay?",
                names=quoted(names),
                cause=cause,
            )
            answers = [
                Option(
                    f"keep {state}",
                    tr("Those for {state}", state=state),
                    partial(self.edited.emit, text, partial(keeping, state)),
                )
                for state in states[-MOST_STATES_OFFERED:]
            ]
            answers.append(Option("average", tr("Their average"), go_on))
        ask(self, text, question, [*answers, Option("cancel", tr("Cancel"), nothing)], careful=True)
