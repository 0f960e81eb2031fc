"""Format 1 wrote a gate out as a table, which did not follow its arcs."""

from typing import Any


def restore_gates(study: dict[str, Any]) -> None:
    for node in study.get("nodes", ()):
        _restore_gate(node, study.get("arcs"))


def _restore_gate(node: dict[str, Any], arcs: list[list[str]] | None) -> None:
    import numpy as np

    from algorithms.network.gates import gate_of

    # An arc that was drawn after the gate had no effect, and the saved answers must not change.
    if arcs is not None and {tail for tail, head in arcs if head == node["name"]} != set(dict(node["parents"])):
        return
    shape = [*(len(states) for _, states in node["parents"]), len(node["states"])]
    if gate := gate_of(np.reshape(node["probabilities"], shape)):
        node.update(gate=gate.model_dump(), probabilities=[])
