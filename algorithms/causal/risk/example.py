"""A bow-tie of a methane explosion in a coal mine. Its figures are illustrative: they describe no real mine."""

from algorithms.causal.expert import Change, Failure, Node, Risk, Scenario, Terms
from algorithms.causal.study import Study
from algorithms.messages import tr
from algorithms.network.gates import Gate


def gas_explosion() -> Study:
    """For one year at one face. Its names are in the user's language."""
    yes, no = states = _words(tr("yes"), tr("no"))
    fan, duct, outburst = _words(tr("Fan fails"), tr("Duct damaged"), tr("Gas outburst"))
    sparks, cable, firing = _words(tr("Cutter sparks"), tr("Faulty cable"), tr("Shot firing"))
    trip, dust, escape = _words(tr("Gas trip fails"), tr("Stone dust fails"), tr("Escape fails"))
    no_air, gas, work = _words(tr("Air supply lost"), tr("Gas builds up"), tr("Work goes on in gas"))
    ignition, explosion, damage = _words(tr("Ignition"), tr("Explosion"), tr("Damage"))
    harms = _words(tr("disaster"), tr("deaths"), tr("local"), tr("none"))
    better, stopped, banned = _words(tr("Better gas trip"), tr("The fan has stopped"), tr("No shot firing"))

    def gate(name: str, rule: Gate, *inputs: str) -> Node:
        return Node(name=name, states=states, parents=[(each, states) for each in inputs], gate=rule)

    chances = {duct: 0.08, outburst: 0.03, trip: 0.1, sparks: 0.4, cable: 0.06, firing: 0.1, dust: 0.25, escape: 0.2}
    rows = [(1, 0, 0, 0), (0, 1, 0, 0), *[(0, 0, 1, 0)] * 2, *[(0, 0, 0, 1)] * 4]
    nodes = (
        Node(name=fan, states=states, failure=Failure(rate=2e-5, time=8760)),
        *(Node(name=name, states=states, probabilities=(chance, 1 - chance)) for name, chance in chances.items()),
        gate(no_air, Gate(kind="or"), fan, duct),
        gate(gas, Gate(kind="or"), no_air, outburst),
        gate(work, Gate(kind="and"), gas, trip),
        gate(ignition, Gate(kind="noisy-or", strengths=((0.1,), (0.5,), (0.2,)), leak=(0.005,)), sparks, cable, firing),
        gate(explosion, Gate(kind="and"), work, ignition),
        Node(
            name=damage,
            states=harms,
            parents=[(each, states) for each in (explosion, dust, escape)],
            probabilities=[chance for row in rows for chance in row],
        ),
    )
    terms = (
        Terms(name=damage, losses=tuple(zip(harms[:-1], (900e6, 200e6, 20e6), strict=True))),
        Terms(name=trip, error_factor=3, cost=60e3, improved=0.01),
        Terms(name=fan, error_factor=3, cost=150e3, improved=0.02),
        Terms(name=dust, cost=15e3, improved=0.05),
        Terms(name=cable, error_factor=5, cost=10e3, improved=0.01),
    )
    scenarios = (
        Scenario(name=better, changes=(Change(node=trip, state=yes, kind="probability", value=0.01),)),
        Scenario(name=stopped, changes=(Change(node=fan, state=yes),)),
        Scenario(name=banned, changes=(Change(node=firing, state=no, kind="forced"),)),
    )
    return Study(nodes=nodes, outcome=explosion, risk=Risk(terms=terms, scenarios=scenarios, budget=100e3))


def _words(*texts: str) -> tuple[str, ...]:
    """As plain text, which stays as it is in a saved project."""
    return tuple(map(str, texts))
