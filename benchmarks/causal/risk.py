"""The risk model beside SCRAM and pyAgrum."""

import re
import shutil
import subprocess
from collections.abc import Iterator

import numpy as np

from algorithms.cache import forget_stages
from algorithms.causal import Study, analyse
from algorithms.causal.risk.question import Question
from algorithms.causal.risk.sensitivity import tornado
from algorithms.io.networks import read_network
from algorithms.sources import Source
from benchmarks.harness import Row, reference_folder, timed

TREES = ("BSCU", "three_motor", "chinese", "baobab2", "baobab1")


def fault_trees() -> Iterator[Row]:
    """Footwall's time is for its whole assessment; SCRAM's is a run for probability, importance and cut sets."""
    if not (reference := reference_folder()) or not shutil.which("scram"):
        return
    start_up = timed(lambda: subprocess.run(["scram", "--version"], capture_output=True, check=True)).seconds
    for name in TREES:
        source = Source.of(reference / "fault-trees" / f"{name}.xml")
        ours = timed(lambda source=source: analyse(Study(network=source)).risk, before=forget_stages)
        command = ["scram", "--probability", "true", "--importance", "true", *source.files()]
        theirs = timed(lambda command=command: subprocess.run(command, capture_output=True, text=True, check=True))
        count, chance = re.search(
            r'<sum-of-products[^>]* products="(\d+)"[^>]* probability="([^"]+)"', theirs.value.stdout
        ).groups()
        agrees = ours.value.cut_sets.count == int(count) and np.isclose(ours.value.probability, float(chance), atol=0)
        yield Row(f"Fault tree {name}", ours, "SCRAM", theirs.seconds - start_up, agrees=bool(agrees))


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

    timing = timed(ours)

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

    peer_timing = timed(theirs, 1)
    agrees = np.allclose(peer_timing.value, [swing.at_high for swing in timing.value], atol=1e-5)
    yield Row(
        f"Sensitivity to {len(timing.value)} parameters of hepar2",
        timing,
        "pyAgrum, a query for each",
        peer_timing.seconds,
        times_faster=100,
        agrees=bool(agrees),
    )
