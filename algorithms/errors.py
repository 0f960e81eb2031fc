"""The errors that Footwall raises on purpose."""

from collections.abc import Hashable

from algorithms.messages import Text, message


class FootwallError(Exception):
    """The root of every expected failure. Its message is written for the user."""

    def __init__(self, template: Text, /, **values: Hashable) -> None:
        self.message = message(template, **values)
        super().__init__(self.message)


class InputError(FootwallError):
    """Input that cannot be used. The message names the file, column, row or value, and the remedy."""


class UnfinishedError(InputError):
    """A study that lacks a part so far. The message is the next step, not a fault."""


class LimitError(InputError):
    """Input past a stated limit."""


class Cancelled(BaseException):
    """Raised by a progress callback to stop the work; like KeyboardInterrupt, it passes `except Exception`."""
