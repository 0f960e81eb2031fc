"""What the window may use besides the package's own exports. Unlike those, it can change between releases."""

from algorithms.discriminant.analysis import classify_training_table
from algorithms.discriminant.data.candidates import likeliest_class, with_classes_by_sheet
from algorithms.discriminant.data.deriving import derive
from algorithms.discriminant.data.gas_ratios import PRESETS, Preset, gas_columns, match_preset
from algorithms.discriminant.data.overview import TABLES, Overview, overview_of
from algorithms.discriminant.data.rows import thinned
from algorithms.discriminant.data.screening import HIGH_CORRELATION, correlated_pairs
from algorithms.discriminant.presentation import frames
from algorithms.discriminant.presentation.charts import KINDS, NEW, VARIABLES_NEEDED, Chart, chart_kinds, new_table_of
from algorithms.discriminant.presentation.equations import (
    about_unselected,
    equations,
    function_table,
    spreadsheet,
    use_sentence,
)
from algorithms.discriminant.presentation.frames import (
    answer_table,
    box_sentence,
    canonical_tables,
    choice_table,
    confusion_table,
    correlation_table,
    distance_table,
    outcome_rows,
    outcomes_of,
    screening_table,
    stage_table,
)
from algorithms.discriminant.presentation.layers import GasLog, Track, gas_logs, write_las
from algorithms.discriminant.presentation.projection import Plane, Projection
from algorithms.discriminant.presentation.trace import closest_sentence, step_sentence, step_table, variables_at
from algorithms.discriminant.presentation.well_log import WellLog, bases_of, well_log, wells_of
from algorithms.discriminant.rules.costs import cost_matrix, read_costs
from algorithms.discriminant.rules.model import FittedStage
from algorithms.discriminant.rules.tree import (
    Path,
    dissolved,
    edited,
    fitted_to,
    merged,
    moved,
    restaged,
    stage_code,
    stage_name,
    stages_of,
    stopped_at,
)
from algorithms.discriminant.saved_model import matched_columns, refusal_to_save
from algorithms.discriminant.selection.best_subset import MOST_CANDIDATES
from algorithms.discriminant.study import CRITERIA, RULE_NAMES, TRANSFORMS, Pin
from algorithms.discriminant.validation.cautions import prediction_cautions
from algorithms.discriminant.validation.held_out import StageRecord
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import BATCH_TITLES, Batch, Prediction
from algorithms.tables.new_rows import prepared_like

__all__ = [
    "BATCH_TITLES",
    "CRITERIA",
    "HIGH_CORRELATION",
    "KINDS",
    "MOST_CANDIDATES",
    "NEW",
    "PRESETS",
    "RULE_NAMES",
    "TABLES",
    "TRANSFORMS",
    "VARIABLES_NEEDED",
    "Batch",
    "Chart",
    "FittedStage",
    "GasLog",
    "Outcome",
    "Overview",
    "Path",
    "Pin",
    "Plane",
    "Prediction",
    "Preset",
    "Projection",
    "StageRecord",
    "Track",
    "WellLog",
    "about_unselected",
    "answer_table",
    "bases_of",
    "box_sentence",
    "canonical_tables",
    "chart_kinds",
    "choice_table",
    "classify_training_table",
    "closest_sentence",
    "confusion_table",
    "correlated_pairs",
    "correlation_table",
    "cost_matrix",
    "derive",
    "dissolved",
    "distance_table",
    "edited",
    "equations",
    "fitted_to",
    "frames",
    "function_table",
    "gas_columns",
    "gas_logs",
    "likeliest_class",
    "match_preset",
    "matched_columns",
    "merged",
    "moved",
    "new_table_of",
    "outcome_rows",
    "outcomes_of",
    "overview_of",
    "prediction_cautions",
    "prepared_like",
    "read_costs",
    "refusal_to_save",
    "restaged",
    "screening_table",
    "spreadsheet",
    "stage_code",
    "stage_name",
    "stage_table",
    "stages_of",
    "step_sentence",
    "step_table",
    "stopped_at",
    "thinned",
    "use_sentence",
    "variables_at",
    "well_log",
    "wells_of",
    "with_classes_by_sheet",
    "write_las",
]
