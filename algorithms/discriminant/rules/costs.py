"""Priors and costs, from what the user typed or loaded to arrays in the order of the classes."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.discriminant.study import Classification, Cost
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.names import find_name
from algorithms.phrases import quoted
from algorithms.tables import Table


def prior_weights(classification: Classification, classes: Sequence[str]) -> Floats | None:
    """None when the priors follow the class sizes."""
    if classification.priors == "size":
        return None
    if classification.priors == "equal" or not classification.typed_priors:
        return np.ones(len(classes))
    typed = {find_name(prior.name, classes): prior.weight for prior in classification.typed_priors}
    if lacking := [name for name in classes if name not in typed]:
        raise InputError(
            "No prior is given for {lacking}. Type one for each class, or use class sizes.", lacking=quoted(lacking)
        )
    return np.array([typed[name] for name in classes])


def cost_matrix(costs: Sequence[Cost], classes: Sequence[str]) -> Floats:
    """(g, g), true class by answer. Costs of classes that are not in the data are ignored."""
    matrix = 1 - np.eye(len(classes))
    found = {name: find_name(name, classes) for name in {side for cost in costs for side in (cost.truth, cost.answer)}}
    for cost in costs:
        if (truth := found[cost.truth]) is not None and (answer := found[cost.answer]) is not None:
            matrix[classes.index(truth), classes.index(answer)] = cost.cost
    return matrix


def read_costs(table: Table, classes: Sequence[str]) -> tuple[Cost, ...]:
    """From a table with a row for each true class and a column for each answer. Other classes may be in it too."""
    layout = tr("A cost table names the true classes down one column and has a column headed by each class.")
    if lacking := [name for name in classes if table.find(name) is None]:
        raise InputError(
            "'{name}' has no column for {lacking}. {layout}", name=table.name, lacking=quoted(lacking), layout=layout
        )
    for column in table.columns:
        codes, names = table.labels(column)
        found = [find_name(name, names) for name in classes]
        if find_name(column, classes) is None and None not in found:
            rows = [int(np.argmax(codes == names.index(str(name)))) for name in found]
            break
    else:
        raise InputError(
            "No column of '{name}' lists all of {classes}. {layout}",
            name=table.name,
            classes=quoted(classes),
            layout=layout,
        )
    costs = []
    for answer in classes:
        for truth, cost in zip(classes, table.numbers(answer)[rows], strict=True):
            if not cost >= 0 and not (truth == answer and np.isnan(cost)):
                raise InputError(
                    "In '{name}', answering '{answer}' for '{truth}' needs a cost of 0 or more.",
                    name=table.name,
                    answer=answer,
                    truth=truth,
                )
            costs.append(Cost(truth=truth, answer=answer, cost=float(np.nan_to_num(cost))))
    return tuple(costs)
