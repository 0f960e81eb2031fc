"""The risk model beside SCRAM and pyAgrum."""

import itertools
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from algorithms.cache import forget_stages
from algorithms.causal import Node, Study, analyse
from algorithms.causal.risk.importance import importance_of
from algorithms.causal.risk.question import Question
from algorithms.causal.risk.sensitivity import tornado
from algorithms.errors import LimitError
from algorithms.io.networks import read_network
from algorithms.network.expansion import for_inference
from algorithms.network.gates import Gate
from algorithms.network.triangulation import plan_elimination
from algorithms.sources import Source
from benchmarks.harness import Row, Timing, reference_folder, timed

TREES = ("BSCU", "three_motor", "chinese", "baobab2", "baobab1")


def _afresh() -> None:
    forget_stages()
    plan_elimination.cache_clear()


def _importance(path: Path):
    network = read_network(path)
    question = Question.of(network, network.node(network.top_event), (0,), observed={}, intervened={})
    return importance_of(question, question.slopes(for_inference(network)))


def fault_trees() -> Iterator[Row]:
    """SCRAM's time is a run for probability and importance, less its start-up. It lists cut sets on the way."""
    if not (reference := reference_folder()) or not shutil.which("scram"):
        return
    start_up = timed(lambda: subprocess.run(["scram", "--version"], capture_output=True, check=True), 7).seconds
    for name in TREES:
        source = Source.of(reference / "fault-trees" / f"{name}.xml")
        ours = timed(partial(_importance, source.path), 7, _afresh)
        whole = timed(lambda source=source: analyse(Study(network=source)).risk, 7, _afresh)
        command = ["scram", "--probability", "true", "--importance", "true", *source.files()]
        theirs = timed(partial(subprocess.run, command, capture_output=True, text=True, check=True), 7)
        report, seconds = ElementTree.fromstring(theirs.value.stdout), theirs.seconds - start_up
        top, birnbaum = report.find(".//sum-of-products"), {cause.name: cause.birnbaum for cause in ours.value}
        agrees = np.isclose(ours.value[0].risk, float(top.get("probability")), atol=0) and all(
            np.isclose(birnbaum[event.get("name").rpartition(".")[2]], float(event.get("MIF")), atol=0)
            for event in report.iterfind(".//importance/basic-event")
        )
        yield Row(f"{name}: reading, probability and importance", ours, "SCRAM", seconds, 1, agrees=bool(agrees))
        agrees = whole.value.cut_sets.count == int(top.get("products"))
        yield Row(f"{name}: with cut sets, tornado, beliefs and layout", whole, "SCRAM", seconds, agrees=agrees)


def long_chains() -> Iterator[Row]:
    """Synthetic: each node copies the one before it, but for one time in 10,000."""
    for count in (250, 500, 1_000):
        states, step = ("yes", "no"), (0.9999, 0.0001, 0.0001, 0.9999)
        nodes = [Node(name="0", states=states, probabilities=(0.1, 0.9))]
        nodes += [
            Node(name=str(at), states=states, parents=((str(at - 1), states),), probabilities=step)
            for at in range(1, count)
        ]
        ours = timed(partial(analyse, Study(nodes=nodes, outcome=str(count - 1))), before=_afresh)
        note = f"{1000 * ours.seconds / count:.2f} ms a node."
        agrees = np.isclose(ours.value.risk.root_causes[0].birnbaum, 0.9998 ** (count - 1))
        yield Row(f"Root causes of a chain of {count:,} nodes", ours, agrees=bool(agrees), note=note)


def refusal() -> Iterator[Row]:
    """Synthetic: each node of a grid depends on those above it and to its left."""
    states, nodes = ("yes", "no"), []
    for row, column in itertools.product(range(30), repeat=2):
        parents = [(f"{y},{x}", states) for y, x in ((row - 1, column), (row, column - 1)) if min(y, x) >= 0]
        table = (0.7, 0.3, 0.6, 0.4, 0.4, 0.6, 0.2, 0.8)[: 2 * 2 ** len(parents)]
        nodes.append(Node(name=f"{row},{column}", states=states, parents=parents, probabilities=table))

    def refused() -> str:
        try:
            return analyse(Study(nodes=nodes, outcome="29,29")).answer
        except LimitError as error:
            return str(error)

    ours = timed(refused, before=_afresh)
    yield Row("Refusing a grid of 30 x 30 nodes", ours, at_most=1, agrees="too dense" in ours.value)


def _plant(systems: int) -> Study:
    """Synthetic: systems of three trains, two of which must fail. The trains share a few supplies."""
    states, random = ("yes", "no"), np.random.default_rng(0)

    def basic(name: str) -> Node:
        chance = 10 ** random.uniform(-4, -2)
        return Node(name=name, states=states, probabilities=(chance, 1 - chance))

    def gate(name: str, kind: str, inputs: list[str]) -> Node:
        return Node(name=name, states=states, parents=[(it, states) for it in inputs], gate=Gate(kind=kind))

    nodes = [basic(f"Supply {train}") for train in "ABC"]
    for system in range(systems):
        for train in "ABC":
            parts = [f"Part {system}{train}{part}" for part in range(4)]
            nodes += [*map(basic, parts), gate(f"Train {system}{train}", "or", [*parts, f"Supply {train}"])]
        nodes.append(gate(f"System {system}", "k-of-n", [f"Train {system}{train}" for train in "ABC"]))
    for unit in range(systems // 6):
        nodes.append(gate(f"Unit {unit}", "or", [f"System {6 * unit + at}" for at in range(6)]))
    return Study(nodes=[*nodes, gate("Top", "or", [f"Unit {unit}" for unit in range(systems // 6)])], outcome="Top")


def window() -> Iterator[Row]:
    from benchmarks.window_timing import GAP_SECONDS, new_user, time_and_gap

    user = new_user()
    bench = user.open_example("causal", "gas-explosion")
    for study in (bench.study, _plant(60)):
        size, canvas = f"{len(study.nodes):,} nodes", bench.network_view.editor.canvas
        acts = {"opening": partial(bench.edit, "Open", lambda _, study=study: study)}
        for view in ("importance", "sensitivity", "cut sets", "scenarios", "probabilities", "network"):
            acts[f"showing {view}"] = partial(user.view, view)
        acts["unfolding all"] = partial(user.press, "U", canvas)
        acts["observing a state"] = partial(canvas.state_clicked.emit, study.nodes[0].name, "yes", False)
        gaps = {what: time_and_gap(user, act)[1] for what, act in acts.items()}
        worst = max(gaps, key=lambda what: gaps[what].seconds)
        yield Row(f"Longest gap in any risk view, {size}", gaps[worst], at_most=GAP_SECONDS, note=f"While {worst}.")
        yield from _frames(user, size)
    user.leave()


def _frames(user, size: str) -> Iterator[Row]:
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from benchmarks.window_timing import FRAME_SECONDS, frame_time
    from tests.ui.causal.pointing import LEFT, canvas_of, move_held

    canvas, first = canvas_of(user), user.bench.study.nodes[0].name

    def dragging(start: QPoint) -> Timing:
        QTest.mousePress(canvas.viewport(), LEFT, pos=start)
        timing = frame_time(partial(move_held, canvas.viewport(), start + QPoint(12 + at, at)) for at in range(30))
        QTest.mouseRelease(canvas.viewport(), LEFT, pos=start)
        user.settle()
        return timing

    frames = {
        "Panning the whole tree": dragging(QPoint(3, 3)),
        "Zooming": frame_time(partial(canvas.zoom, 1.15 if at < 20 else 1 / 1.15) for at in range(40)),
    }
    canvas.go_to(first)
    frames["Dragging a node"] = dragging(canvas.mapFromScene(canvas.picture.nodes[first].pos()))
    user.view("cut sets")
    table = user.bench.risk.cut_sets.sets
    frames["Stepping through cut sets"] = frame_time(partial(table.selectRow, at % 3) for at in range(20))
    user.view("network")
    return (Row(f"{what}, {size}", timing, at_most=FRAME_SECONDS) for what, timing in frames.items())


def sensitivities() -> Iterator[Row]:
    import pyagrum

    if not (reference := reference_folder()):
        return
    path = reference / "causal" / "networks" / "hepar2.bif"
    network, peer = read_network(path), pyagrum.loadBN(str(path))
    evidence = {"jaundice": "present", "fatigue": "present", "ascites": "absent"}
    observed = {network.node(name): network.state(network.node(name), state) for name, state in evidence.items()}

    def ours():
        question = Question.of(network, network.node("Cirrhosis"), (0,), observed=observed, intervened={})
        return tornado(network, question.slopes(network), 2, most=10**6)

    timing = timed(ours, 15)

    def theirs():
        found = []
        for swing in timing.value:
            table, given = peer.cpt(swing.node), dict(swing.given)
            row, state = np.array(table[given]), network.state(network.node(swing.node), swing.state)
            table[given] = np.where(
                np.arange(len(row)) == state, swing.high, row * (1 - swing.high) / (1 - swing.value)
            )
            found.append(pyagrum.getPosterior(peer, target="Cirrhosis", evs=evidence)[0])
            table[given] = row
        return found

    peer_timing = timed(theirs)
    agrees = np.allclose(peer_timing.value, [swing.at_high for swing in timing.value], atol=1e-5)
    yield Row(
        f"Sensitivity to {len(timing.value)} parameters of hepar2",
        timing,
        "pyAgrum, a query for each",
        peer_timing.seconds,
        times_faster=100,
        agrees=bool(agrees),
    )
