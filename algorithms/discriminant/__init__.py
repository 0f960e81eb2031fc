"""Stepwise Bayes discriminant analysis (Hu, Chen and Huang 2014), with an accuracy that holds on new data."""

from algorithms.discriminant.analysis import analyse
from algorithms.discriminant.comparison import (
    compare_criteria,
    compare_rules,
    compare_runs,
    compare_subsets,
    propose_tree,
)
from algorithms.discriminant.data.gas_ratios import with_preset
from algorithms.discriminant.examples import EXAMPLES
from algorithms.discriminant.presentation.charts import chart
from algorithms.discriminant.presentation.frames import prediction_table
from algorithms.discriminant.presentation.layers import layer_table
from algorithms.discriminant.presentation.writing import write_results
from algorithms.discriminant.result import Result
from algorithms.discriminant.saved_model import Classified, SavedModel, classify, open_model, save_model
from algorithms.discriminant.study import (
    Classification,
    Cost,
    Derived,
    Prior,
    Selection,
    Shows,
    Stage,
    Staging,
    Study,
    Validation,
    Variables,
)

__all__ = [
    "EXAMPLES",
    "Classification",
    "Classified",
    "Cost",
    "Derived",
    "Prior",
    "Result",
    "SavedModel",
    "Selection",
    "Shows",
    "Stage",
    "Staging",
    "Study",
    "Validation",
    "Variables",
    "analyse",
    "chart",
    "classify",
    "compare_criteria",
    "compare_rules",
    "compare_runs",
    "compare_subsets",
    "layer_table",
    "open_model",
    "prediction_table",
    "propose_tree",
    "save_model",
    "with_preset",
    "write_results",
]
