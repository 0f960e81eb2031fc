"""Gates: nodes whose tables follow from a rule and a few parameters, and so follow their arcs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from algorithms.arrays import Floats
from algorithms.messages import message
from algorithms.names import folded
from algorithms.settings import Settings, setting

Kind = Literal["or", "and", "k-of-n", "not", "xor", "noisy-or", "noisy-and", "noisy-max"]
KINDS = {
    "or": message("OR"),
    "and": message("AND"),
    "k-of-n": message("k of n"),
    "not": message("NOT"),
    "xor": message("XOR"),
    "noisy-or": message("Noisy-OR"),
    "noisy-and": message("Noisy-AND"),
    "noisy-max": message("Noisy-MAX"),
}
USUAL_STRENGTH = 0.8
LARGEST_WRITTEN_TABLE = 2**14
"""A gate with more entries has no table, only its chain."""
_SAFE = re.compile(
    "no|false|0|ok|okay|none|absent|safe|normal|good|works?|working|success(ful)?|operational|operating|available|"
    "function(al|ing)|intact|healthy|negative|nein|non|não|否|无|正常|安全|完好|成功"
)
_FAILED = re.compile(
    "yes|true|present|fail(s|ed|ure)?|faulty?|broken|defective|damaged|unsafe|是|有|故障|失效|失败|异常"
)
_DENIAL = re.compile(r"(does|did)?[\s_-]*(no[nt]?|without|[不未无非])[\s_-]*(.+)")


@dataclass(frozen=True, eq=False)
class Chain:
    """A gate as a running state that takes in one input after another (Heckerman 1993)."""

    start: Floats
    inputs: list[Floats]
    """For each parent: (its states, levels), the level that it contributes."""
    step: Floats
    """(running state, level, next running state)"""
    end: Floats
    """(running state, the node's own states)"""


class Gate(Settings):
    """A rule in place of a table. A node or an input is true in its first state, and false in its last.

    Parameters
    ----------
    strengths : tuple of tuple of float
        For each input of a noisy gate, the chance that it acts alone. For noisy-MAX that is a chance for each of the
        node's states but the last, for each of the input's states in turn; what is left out is 0.
    leak : tuple of float
        The same for causes that are not drawn.
    """

    kind: Kind = setting("or", "Gate", "How the inputs combine.", labels=KINDS)
    k: int = setting(2, "Inputs needed", "For a gate that needs k of its n inputs.", ge=1, le=1_000)
    on_last: bool = setting(False, "True in the last state", "For nodes that list the safe state first.")
    strengths: tuple[tuple[float, ...], ...] = ()
    leak: tuple[float, ...] = ()

    @model_validator(mode="after")
    def _are_chances(self) -> Self:
        if not all(0 <= chance <= 1 for chances in (*self.strengths, self.leak) for chance in chances):
            raise ValueError(message("A gate's strengths and its leak lie between 0 and 1"))
        return self

    @property
    def is_noisy(self) -> bool:
        return self.kind.startswith("noisy")

    def strength(self, at: int) -> tuple[float, ...]:
        """An input that has just been linked acts at once."""
        return self.strengths[at] if at < len(self.strengths) else (USUAL_STRENGTH,)

    def table(self, shape: Sequence[int]) -> Floats:
        """`shape` gives the number of states of each parent, and then of the node. Empty if it would be too large."""
        return _table_of(self, tuple(shape))

    def chain(self, shape: Sequence[int]) -> Chain:
        return _chain_of(self, tuple(shape))

    def _chain(self, shape: Sequence[int]) -> Chain:
        *sizes, own = shape
        levels = own if self.kind == "noisy-max" else 2
        inputs = [self._contribution(at, size, levels) for at, size in enumerate(sizes)]
        running, level = np.indices((levels, levels))
        true, false = np.eye(own)[[0, -1]]
        start, following, end = (
            _rows(self.leak if self.is_noisy else (), 1, levels)[0],
            np.minimum(running, level),
            np.array([true, false]),
        )
        if self.kind == "noisy-max":
            end = np.eye(own)
        elif self.kind == "not":
            end = end[::-1]
        elif self.kind == "xor":
            following = np.where(level == 0, 1 - running, running)
        elif self.kind in ("and", "noisy-and") and sizes:
            start, following = start[::-1], np.maximum(running, level)
        elif self.kind == "k-of-n":
            needed = min(self.k, len(sizes) + 1)
            count, level = np.indices((needed + 1, 2))
            start, following = np.eye(needed + 1)[0], np.minimum(count + (level == 0), needed)
            end = np.array([false] * needed + [true])
        if self.on_last:
            inputs, end = [contribution[::-1] for contribution in inputs], end[:, ::-1]
        return Chain(start=start, inputs=inputs, step=np.eye(len(start))[following], end=end)

    def _contribution(self, at: int, size: int, levels: int) -> Floats:
        if self.kind == "noisy-and":
            return _rows([1, *[1 - self.strength(at)[0]] * (size - 1)], size, levels)
        return _rows(self.strength(at) if self.is_noisy else [1], size, levels)


# A tree has hundreds of gates, but of few kinds and widths.
_chain_of = lru_cache(maxsize=1024)(Gate._chain)


@lru_cache(maxsize=256)
def _table_of(gate: Gate, shape: tuple[int, ...]) -> Floats:
    if math.prod(shape) > LARGEST_WRITTEN_TABLE:
        return np.empty(0)
    chain = gate.chain(shape)
    running = chain.start
    for contribution in chain.inputs:
        running = np.einsum("...s,pz,szt->...pt", running, contribution, chain.step)
    table = np.asarray(running @ chain.end)
    table.flags.writeable = False
    return table


def _rows(chances: Sequence[float], count: int, levels: int) -> Floats:
    """Rows that the last level makes up to 1."""
    rows = np.zeros((count, levels - 1))
    rows.ravel()[: len(chances)] = chances[: rows.size]
    rows /= np.maximum(rows.sum(axis=1, keepdims=True), 1)
    return np.column_stack([rows, np.maximum(1 - rows.sum(axis=1), 0)])


def lists_safe_state_first(states: Sequence[str]) -> bool:
    """By the names alone, as in (ok, failed) or (NoLeak, Leak)."""
    first, last = folded(states[0]), folded(states[-1])
    if _SAFE.fullmatch(first) or _FAILED.fullmatch(last) or (first, last) == ("f", "t"):
        return True
    if denial := _DENIAL.fullmatch(first):
        # 'Not working' denies the safe state, and 'Nothing' denies no state at all.
        return last.startswith(denial[3]) and not _SAFE.fullmatch(last)
    return False


def gate_of(table: Floats, on_last: bool = False) -> Gate | None:
    """The gate whose table this is, exactly. With one input, OR and AND cannot be told apart."""
    inputs = table.ndim - 1
    if inputs < 2 or table.shape[-1] < 2 or not np.isin(table, (0, 1)).all():
        return None
    gates = [Gate(kind=kind, on_last=on_last) for kind in ("or", "and", "xor")]
    gates += [Gate(kind="k-of-n", k=k, on_last=on_last) for k in range(2, inputs)]
    return next((gate for gate in gates if np.array_equal(gate.table(table.shape), table)), None)
