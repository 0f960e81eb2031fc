"""The bundled studies. Each ships with its graph, so that it opens without a search."""

import csv

import resources
from algorithms.causal.risk.example import gas_explosion
from algorithms.causal.study import Advice, Case, Learning, Study, Variable
from algorithms.sources import Source
from algorithms.tables import Derive, TableSource


def crashes() -> Study:
    """Why occupants died in 26,217 tow-away crashes."""
    folder = resources.EXAMPLES / "crashes"
    with (folder / "learned_arcs.csv").open(encoding="utf-8", newline="") as file:
        arcs = tuple((row["from"], row["to"]) for row in csv.DictReader(file))
    speeds = ("1-9km/h", "10-24", "25-39", "40-54", "55+")
    variables = (
        Variable(name="sex", tier=0, renamed=(("f", "female"), ("m", "male"))),
        Variable(name="age", tier=0, cut="manual", cuts=(25, 45, 65)),
        Variable(name="occRole", tier=1, renamed=(("pass", "passenger"),)),
        Variable(name="airbag", tier=1, renamed=(("airbag", "fitted"),)),
        Variable(name="dead", renamed=(("alive", "no"), ("dead", "yes"))),
        Variable(name="seatbelt", tier=2),
        Variable(name="speed", tier=3, renamed=tuple((it, f"{it.removesuffix('km/h')} km/h") for it in speeds)),
        Variable(name="frontal", tier=3, renamed=(("0", "no"), ("1", "yes"))),
        *(
            Variable(name=name, used=False)
            for name in (
                "dvcat",
                "ageOFocc",
                "weight",
                "yearacc",
                "yearVeh",
                "abcat",
                "deploy",
                "injSeverity",
                "caseid",
            )
        ),
    )
    table = TableSource.of(folder / "nass_cds.csv.gz")
    table = table.then(Derive(name="speed", formula="dvcat"), Derive(name="age", formula="ageOFocc"))
    return Study(table=table, variables=variables, outcome="dead", arcs=arcs, advice=Advice(changeable=("speed",)))


def breast_cancer() -> Study:
    """The paper's worked example: the second row, on the network behind its figures."""
    from sklearn.datasets import load_breast_cancer  # Takes a second.

    biopsies = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "resultnode"})
    return Study(
        table=TableSource.of_frame(biopsies, "breast_cancer"),
        network=Source.of(resources.EXAMPLES / "breast_cancer" / "breast_cancer_arcs.csv"),
        variables=(Variable(name="resultnode", renamed=(("0", "malignant"), ("1", "benign"))),),
        cut="mean",
        outcome="resultnode",
        learning=Learning(outcome_table="full"),
        case=Case(row=2),
    )


EXAMPLES = {"crashes": crashes, "breast-cancer": breast_cancer, "gas-explosion": gas_explosion}
