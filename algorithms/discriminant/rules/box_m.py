"""Box's test that the classes share one covariance matrix (Box 1949, Biometrika 36, 317-346)."""

from dataclasses import dataclass

import numpy as np

from algorithms.discriminant.rules.bayes import Rule, class_metrics
from algorithms.discriminant.selection.separation import FTest


@dataclass(frozen=True)
class BoxM:
    m: float
    chi_square: float
    test: FTest


def box_m(rule: Rule) -> BoxM | None:
    """None when there is no variable, or some class's covariance matrix is singular."""
    q, g = len(rule.variables), len(rule.priors)
    metrics = [metric for metric in class_metrics(rule.scatter, rule.variables) if metric] if q else []
    if len(metrics) < g:
        return None
    pooled, each = rule.scatter.freedom, rule.scatter.counts - 1
    m = max(0.0, pooled * rule.pooled.log_determinant - sum(own.freedom * own.log_determinant for own in metrics))
    c1 = (np.sum(1 / each) - 1 / pooled) * (2 * q * q + 3 * q - 1) / (6 * (g - 1) * (q + 1))
    c2 = (np.sum(1 / each**2) - 1 / pooled**2) * (q - 1) * (q + 2) / (6 * (g - 1))
    df1 = (g - 1) * q * (q + 1) / 2
    df2 = (df1 + 2) / max(abs(c2 - c1**2), 1e-300)
    if c2 > c1**2:
        f = float(m * (1 - c1 - df1 / df2) / df1)
    else:
        bound = df2 / (1 - c1 + 2 / df2)
        f = float(df2 * m / (df1 * (bound - m))) if m < bound else np.inf
    return BoxM(float(m), float(m * (1 - c1)), FTest(f, df1, float(df2)))
