"""A bow-tie of a methane explosion in a coal mine. Its figures are illustrative: they describe no real mine."""

from algorithms.causal.expert import Change, Failure, Node, Risk, Scenario, Terms
from algorithms.causal.study import Study
from algorithms.network.gates import Gate

_STATES = ("yes", "no")


def _basic(name: str, chance: float) -> Node:
    return Node(name=name, states=_STATES, probabilities=(chance, 1 - chance))


def _gate(name: str, gate: Gate, *inputs: str) -> Node:
    return Node(name=name, states=_STATES, parents=[(each, _STATES) for each in inputs], gate=gate)


def gas_explosion() -> Study:
    """For one year at one face."""
    spread = [(0, 0, 1, 0)] * 2 + [(0, 1, 0, 0), (1, 0, 0, 0)]
    damage = Node(
        name="Damage",
        states=("disaster", "deaths", "local", "none"),
        parents=[(each, _STATES) for each in ("Explosion", "Stone dust fails", "Escape fails")],
        probabilities=[chance for row in (*spread[::-1], *[(0, 0, 0, 1)] * 4) for chance in row],
    )
    nodes = (
        Node(name="Fan fails", states=_STATES, failure=Failure(rate=2e-5, time=8760)),
        _basic("Duct damaged", 0.08),
        _basic("Gas outburst", 0.03),
        _basic("Gas trip fails", 0.1),
        _basic("Cutter sparks", 0.4),
        _basic("Faulty cable", 0.06),
        _basic("Shot firing", 0.1),
        _basic("Stone dust fails", 0.25),
        _basic("Escape fails", 0.2),
        _gate("Air supply lost", Gate(kind="or"), "Fan fails", "Duct damaged"),
        _gate("Gas builds up", Gate(kind="or"), "Air supply lost", "Gas outburst"),
        _gate("Work goes on in gas", Gate(kind="and"), "Gas builds up", "Gas trip fails"),
        _gate(
            "Ignition",
            Gate(kind="noisy-or", strengths=((0.1,), (0.5,), (0.2,)), leak=(0.005,)),
            "Cutter sparks",
            "Faulty cable",
            "Shot firing",
        ),
        _gate("Explosion", Gate(kind="and"), "Work goes on in gas", "Ignition"),
        damage,
    )
    terms = (
        Terms(name="Damage", losses=(("disaster", 900e6), ("deaths", 200e6), ("local", 20e6))),
        Terms(name="Gas trip fails", error_factor=3, cost=60e3, improved=0.01),
        Terms(name="Fan fails", error_factor=3, cost=150e3, improved=0.02),
        Terms(name="Stone dust fails", cost=15e3, improved=0.05),
        Terms(name="Faulty cable", error_factor=5, cost=10e3, improved=0.01),
    )
    scenarios = (
        Scenario(
            name="Better gas trip",
            changes=(Change(node="Gas trip fails", state="yes", kind="probability", value=0.01),),
        ),
        Scenario(name="The fan has stopped", changes=(Change(node="Fan fails", state="yes"),)),
        Scenario(name="No shot firing", changes=(Change(node="Shot firing", state="no", kind="forced"),)),
    )
    return Study(nodes=nodes, outcome="Explosion", risk=Risk(terms=terms, scenarios=scenarios, budget=100e3))
