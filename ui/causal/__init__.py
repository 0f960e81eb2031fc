"""The causal workbench."""

from algorithms.io import TABLE_ENDINGS
from algorithms.messages import message
from ui.shell.introduction import Example, Introduction

_NETWORKS = "*.xdsl *.dne *.bif *.bif.gz *.net *.xmlbif *.bifxml *.xml"
NETWORK_FILES = message("Networks ({networks});;Lists of arcs (*.csv *.xlsx);;All files (*)", networks=_NETWORKS)

INTRODUCTION = Introduction(
    title=message("Causal network"),
    question=message("Which factor drove the outcome, and by which paths?"),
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
        ),
        Example(
            "breast-cancer",
            message("Breast cancer, the paper's example"),
            message("One biopsy explained on the paper's own network, in the causal reading and as published."),
            message("Wolberg, Street and Mangasarian 1995"),
        ),
        Example(
            "gas-explosion",
            message("A mine gas explosion"),
            message("An expert's bow-tie: which failures carry the risk, and which barriers pay?"),
            message("Illustrative figures, of no real mine"),
        ),
    ),
    blank_start=message("Build a network by hand"),
)
