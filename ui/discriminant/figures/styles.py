"""How each statistic is shown, and what it means in plain words."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from algorithms.messages import message, tr
from algorithms.phrases import figure
from ui.discriminant.figures.palette import hues
from ui.tables.frame_model import ColumnStyle
from ui.widgets.theme import class_colour


def _chance(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _lambda(value: float) -> str:
    return f"{value:.4f}" if value >= 0.001 else f"{value:.2e}"


_LAMBDA = ColumnStyle(
    _lambda, message("Wilks' lambda: the share of the spread that the classes leave unexplained. Lower is better.")
)

STYLES = {
    "Lambda": _LAMBDA,
    "Stepwise": ColumnStyle(_lambda, message("The lowest lambda that stepwise selection passes through at this size.")),
    "Lower by": ColumnStyle(".1%", message("How much lower the best subset's lambda is than the stepwise one.")),
    "F": ColumnStyle(tip=message("Spread between the classes over spread within them. Higher separates better.")),
    "Partial F": ColumnStyle(".3f", message("What the variable adds to the others in the model.")),
    "F of lambda": ColumnStyle(
        ".3f", message("Rao's F for the whole model. Selection inflates it, so it is no true test.")
    ),
    "df1": ColumnStyle("g", message("Degrees of freedom between the classes.")),
    "df2": ColumnStyle(".6g", message("Degrees of freedom within the classes.")),
    "df": ColumnStyle(tip=message("Degrees of freedom.")),
    "p": ColumnStyle(_chance, message("How often classes that do not differ would look this different.")),
    "Tolerance": ColumnStyle(
        ".3f", message("The share of this variable's spread that the others in the model do not explain.")
    ),
    "Least tolerance": ColumnStyle(".3f", message("The lowest tolerance in the model if this variable entered.")),
    "Rao's V": ColumnStyle(tip=message("The distance of the class means from the grand mean, weighted by class size.")),
    "Least D²": ColumnStyle(".3f", message("The squared Mahalanobis distance between the two closest classes.")),
    "Training": ColumnStyle(".1%", message("Right on the samples that the model was fitted to. This flatters.")),
    "Leave-one-out": ColumnStyle(
        ".1%", message("Right when each sample is left out of the fit, but not of the selection.")
    ),
    "Validated": ColumnStyle(
        ".1%", message("Right on held-out samples, with the selection repeated without them. Trust this.")
    ),
    "From": ColumnStyle(".0%", message("The lower end of the validated accuracy's 95 % interval.")),
    "To": ColumnStyle(".0%", message("The upper end of the validated accuracy's 95 % interval.")),
    "Balanced": ColumnStyle(".1%", message("The validated accuracy with every class counting equally.")),
    "Log loss": ColumnStyle(".3f", message("How far the validated probabilities are from the truth. Lower is better.")),
    "Test": ColumnStyle(".1%", message("Right on the labelled test table.")),
    "Mean cost": ColumnStyle(".3f", message("The mean cost of the validated answers.")),
    "Recall": ColumnStyle(".0%", message("Of the samples truly in this class, the share found.")),
    "Precision": ColumnStyle(".0%", message("Of the samples given this class, the share truly in it.")),
    "Posterior": ColumnStyle(".3f", message("The probability of the predicted class.")),
    "Typicality": ColumnStyle(
        _chance, message("The share of the predicted class's samples that lie farther from its mean.")
    ),
    "Unlike every class": ColumnStyle(
        tip=message("Less typical of every class than 99 % of real members, so the posteriors mean little.")
    ),
    "Outside training range": ColumnStyle(
        tip=message("Variables whose value here is beyond any in the training table.")
    ),
    "Lacks": ColumnStyle(tip=message("Variables that the model uses and this sample does not have.")),
    "Eigenvalue": ColumnStyle(
        ".3f", message("Spread between the classes over spread within them, along this function.")
    ),
    "Share": ColumnStyle(".1%", message("This function's share of all the separation.")),
    "Cumulative": ColumnStyle(".1%", message("The share of this function and those before it.")),
    "Canonical r": ColumnStyle(".3f", message("The correlation of this function's scores with the classes.")),
    "Chi-square": ColumnStyle(".3f", message("Tests whether this function and the later ones separate anything.")),
}


def class_swatches(classes: Sequence[str]) -> dict[str, QColor]:
    return dict(zip(classes, map(class_colour, hues(classes)), strict=True))


def layer_styles(classes: Sequence[str]) -> dict[str, ColumnStyle]:
    named, ratio = ColumnStyle(swatches=class_swatches(classes)), ColumnStyle(lambda value: figure(value, 3))
    return {
        **dict.fromkeys(("Top", "Base", "Thickness"), ColumnStyle(".7g")),
        **dict.fromkeys(("Kc", "Wh", "Bh", "Ch", "C1/C2"), ratio),
        "Fluid": named,
        "Tested": named,
        "Posterior": STYLES["Posterior"],
    }


def sample_styles(classes: Sequence[str], columns: Sequence[str], of_shows: bool = False) -> dict[str, ColumnStyle]:
    """For answers beside the user's own columns, which may share a name with a statistic."""
    own = (
        "Posterior",
        "Typicality",
        "Unlike every class",
        "Outside training range",
        "Lacks",
    )
    named = ColumnStyle(swatches=class_swatches(classes))
    return {
        **dict.fromkeys(columns, ColumnStyle(".5g" if of_shows else ".8g", verbatim=True)),
        **dict.fromkeys(("Top", "Base", "Thickness", "Depth") if of_shows else (), ColumnStyle(".8g")),
        **{name: STYLES[name] for name in own},
        **{
            f"P({name})": ColumnStyle(".3f", tr("The probability that the sample is {name}.", name=name))
            for name in classes
        },
        "True class": named,
        "Predicted": named,
        "Nearest class": named,
    }
