"""The causal workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Example, Introduction

_NETWORKS = "*.xdsl *.bif *.bif.gz *.net *.xmlbif *.bifxml *.xml"
NETWORK_FILES = f"Networks ({_NETWORKS});;Lists of arcs (*.csv *.xlsx);;All files (*)"

INTRODUCTION = Introduction(
    "Causal network",
    "Which factor drove the outcome, and by which paths?",
    "Learn a Bayesian network from an accident register, or open an expert's network. "
    "See the main factor of one case and of all cases, how sure that is, and what to change first.",
    TABLE_FILES.replace("Tables (", f"Tables and networks ({_NETWORKS} ", 1),
    (
        Example(
            "crashes",
            "Deaths in car crashes",
            "Speed, seat belt or age? 26,217 occupants of tow-away crashes in the United States.",
            "US National Highway Traffic Safety Administration, NASS CDS 1997 to 2002",
        ),
        Example(
            "breast-cancer",
            "Breast cancer, the paper's example",
            "One biopsy explained on the paper's own network, in the causal reading and as published.",
            "Wolberg, Street and Mangasarian 1995",
        ),
    ),
    blank_start="Build a network by hand",
)
