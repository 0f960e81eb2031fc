"""The causal workbench beside bnlearn, pyAgrum and pgmpy. Jobs on the benchmark tables need the reference data."""

from benchmarks.causal import features, inference, risk, search, window

JOBS = {
    "hill_climbing": search.hill_climbing,
    "shuffled_columns": search.shuffled_columns,
    "command_line": search.command_line,
    "compiling": search.compiling,
    "main_factors": inference.main_factors,
    "posteriors": inference.posteriors,
    "fault_trees": risk.fault_trees,
    "long_chains": risk.long_chains,
    "refusal": risk.refusal,
    "window_trees": risk.window,
    "sensitivities": risk.sensitivities,
    "features": features.features,
    "wide_table": features.wide_table,
    "million_rows": features.million_rows,
    "window_examples": window.examples,
    "window_views": window.views,
    "window_large": window.large,
}
