"""Main-effect factor analysis on a Bayesian network: which factor drove the outcome, and by which paths."""

from algorithms.causal.analysis import analyse
from algorithms.causal.examples import EXAMPLES
from algorithms.causal.expert import Node, Risk
from algorithms.causal.presentation.export import export_network, write_results
from algorithms.causal.result import Result
from algorithms.causal.study import AFTER_EVENT, Advice, Case, Learning, Prediction, Study, Variable
from algorithms.network.beliefs import query

__all__ = [
    "AFTER_EVENT",
    "EXAMPLES",
    "Advice",
    "Case",
    "Learning",
    "Node",
    "Prediction",
    "Result",
    "Risk",
    "Study",
    "Variable",
    "analyse",
    "export_network",
    "query",
    "write_results",
]
