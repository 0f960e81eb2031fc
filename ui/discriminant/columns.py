"""How each statistic is shown, and what it means in plain words."""

import re
from collections import Counter
from collections.abc import Sequence

from PySide6.QtGui import QColor

from ui.frame_model import Column
from ui.theme import class_colour


def _chance(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _lambda(value: float) -> str:
    return f"{value:.4f}" if value >= 0.001 else f"{value:.2e}"


_LAMBDA = Column(_lambda, "Wilks' lambda: the share of the spread that the classes leave unexplained. Lower is better.")

STYLES = {
    "Lambda": _LAMBDA,
    "Stepwise": Column(_lambda, "The lowest lambda that stepwise selection passes through at this size."),
    "Lower by": Column(".1%", "How much lower the best subset's lambda is than the stepwise one."),
    "F": Column(tip="Spread between the classes over spread within them. Higher separates better."),
    "Partial F": Column(".3f", "What the variable adds to the others in the model."),
    "F of lambda": Column(".3f", "Rao's F for the whole model. Selection inflates it, so it is no true test."),
    "df1": Column("g", "Degrees of freedom between the classes."),
    "df2": Column(".6g", "Degrees of freedom within the classes."),
    "df": Column(tip="Degrees of freedom."),
    "p": Column(_chance, "How often classes that do not differ would look this different."),
    "Tolerance": Column(".3f", "The share of this variable's spread that the others in the model do not explain."),
    "Least tolerance": Column(".3f", "The lowest tolerance in the model if this variable entered."),
    "Rao's V": Column(tip="The distance of the class means from the grand mean, weighted by class size."),
    "Least D²": Column(".3f", "The squared Mahalanobis distance between the two closest classes."),
    "Training": Column(".1%", "Right on the samples that the model was fitted to. This flatters."),
    "Leave-one-out": Column(".1%", "Right when each sample is left out of the fit, but not of the selection."),
    "Validated": Column(".1%", "Right on held-out samples, with the selection repeated without them. Trust this."),
    "From": Column(".0%", "The lower end of the validated accuracy's 95 % interval."),
    "To": Column(".0%", "The upper end of the validated accuracy's 95 % interval."),
    "Test": Column(".1%", "Right on the labelled test table."),
    "Mean cost": Column(".3f", "The mean cost of the validated answers."),
    "Recall": Column(".0%", "Of the samples truly in this class, the share found."),
    "Precision": Column(".0%", "Of the samples given this class, the share truly in it."),
    "Posterior": Column(".3f", "The probability of the predicted class."),
    "Typicality": Column(_chance, "The share of the predicted class's samples that lie farther from its mean."),
    "Unlike every class": Column(tip="Typicality is below 0.01 for every class, so the posteriors mean little."),
    "Outside training range": Column(tip="Variables whose value here is beyond any in the training table."),
    "Lacks": Column(tip="Variables that the main model needs and this sample does not have."),
    "Model's accuracy": Column(".0%", "The validated accuracy of the model that classified this sample."),
    "Eigenvalue": Column(".3f", "Spread between the classes over spread within them, along this function."),
    "Share": Column(".1%", "This function's share of all the separation."),
    "Cumulative": Column(".1%", "The share of this function and those before it."),
    "Canonical r": Column(".3f", "The correlation of this function's scores with the classes."),
    "Chi-square": Column(".3f", "Tests whether this function and the later ones separate anything."),
}


def class_swatches(classes: Sequence[str]) -> dict[str, QColor]:
    return {name: class_colour(k) for k, name in enumerate(classes)}


def sample_styles(classes: Sequence[str], columns: Sequence[str]) -> dict[str, Column]:
    """For answers beside the user's own columns, which may share a name with a statistic."""
    own = ("Posterior", "Typicality", "Unlike every class", "Outside training range", "Lacks", "Model's accuracy")
    named = Column(swatches=class_swatches(classes))
    return {
        **dict.fromkeys(columns, Column(".8g")),
        **{name: STYLES[name] for name in own},
        **{f"P({name})": Column(".3f", f"The probability that the sample is {name}.") for name in classes},
        "True class": named,
        "Predicted": named,
    }


def short_names(names: Sequence[str], most: int = 14) -> list[str]:
    """For an axis or a track. A long name loses its unit, the opening words that others share, and its middle."""
    bare = [tuple(re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", name).split() or [name]) for name in names]
    openings = Counter(words[:length] for words in bare for length in range(1, len(words)))
    short = []
    for name, words in zip(names, bare, strict=True):
        shared = sum(openings[words[:length]] > 2 for length in range(1, len(words)))
        own = name if len(name) <= most else "…" * bool(shared) + " ".join(words[shared:])
        short.append(own if len(own) <= most else f"{own[: most // 2 - 1]}…{own[-(most // 2) :]}")
    return short
