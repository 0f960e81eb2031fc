"""An assessment as tables and as JSON."""

from typing import Any

import pandas as pd

from algorithms.causal.risk.assessment import Assessment
from algorithms.messages import heading


def root_frame(risk: Assessment) -> pd.DataFrame:
    rows = [(it.name, it.riskiest, it.prior, it.posterior, it.fussell_vesely, it.birnbaum) for it in risk.root_causes]
    columns = [
        heading("Root cause"),
        heading("State"),
        heading("Prior"),
        heading("Given the event"),
        heading("Fussell-Vesely"),
        heading("Birnbaum"),
    ]
    return pd.DataFrame(rows, columns=columns)


def risk_tables(risk: Assessment) -> dict[str, pd.DataFrame]:
    """By the names of their files."""
    return {"root_causes": root_frame(risk)}


def risk_summary(risk: Assessment) -> dict[str, Any]:
    roots = ("name", "riskiest", "prior", "posterior", "fussell_vesely")
    return {
        "event_rate": risk.probability,
        "root_causes": [{key: getattr(cause, key) for key in roots} for cause in risk.root_causes],
    }
