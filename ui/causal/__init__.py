"""The causal workbench."""

from algorithms.io import TABLE_ENDINGS
from algorithms.messages import message
from ui.shell.introduction import Example, Introduction

_NETWORKS = "*.xdsl *.dne *.bif *.bif.gz *.net *.xmlbif *.bifxml *.xml"
NETWORK_FILES = message("Networks ({networks});;Lists of arcs (*.csv *.xlsx);;All files (*)", networks=_NETWORKS)

INTRODUCTION = Introduction(
    title=message("Causal network"),
    question=message("Which factor drove the outcome, and by which paths?"),
    report_title=message("Causes and risks: a Bayesian network analysis"),
    purpose=message(
        "Learn a Bayesian network from an accident register, or open an expert's network. See the main factor of one "
        "case and of all cases, how sure that is, and what to change first."
    ),
    file_filter=message(
        "Tables and networks ({networks} *{tables});;All files (*)", networks=_NETWORKS, tables=" *".join(TABLE_ENDINGS)
    ),
    examples=(
        Example(
            "crashes",
            message("Deaths in car crashes"),
            message("Speed, seat belt or age? 26,217 occupants of tow-away crashes in the United States."),
            message("US National Highway Traffic Safety Administration, NASS CDS 1997 to 2002"),
            report_title=message("Why occupants die in US tow-away crashes"),
            provenance=message(
                "US National Highway Traffic Safety Administration, NASS CDS 1997 to 2002, compiled by Meyer and "
                "Finney (2005). The survey oversamples severe crashes, so unweighted rates are not national rates."
            ),
            file="crashes/nass_cds.csv.gz",
        ),
        Example(
            "breast-cancer",
            message("Breast cancer, the paper's example"),
            message("One biopsy explained on the paper's own network, in the causal reading and as published."),
            message("Wolberg, Street and Mangasarian 1995"),
            report_title=message("What marks a breast biopsy as malignant"),
            provenance=message(
                "Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian (1995), CC BY 4.0. "
                "A worked example of the method, not medical advice."
            ),
            file="breast_cancer/breast_cancer_arcs.csv",
        ),
        Example(
            "gas-explosion",
            message("A mine gas explosion"),
            message("An expert's bow-tie: which failures carry the risk, and which barriers pay?"),
            message("Illustrative figures, of no real mine"),
            report_title=message("Mine gas explosion risk (synthetic data)"),
            provenance=message("Synthetic. The probabilities and costs are illustrative, and of no real mine."),
        ),
    ),
    blank_start=message("Build a network by hand"),
)
