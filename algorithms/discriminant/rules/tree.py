"""Trees of stages: proposing one, and rearranging it. A path lists the groups taken from the root."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress

import numpy as np

from algorithms.arrays import Floats
from algorithms.discriminant.study import Stage, Study
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.names import find_name
from algorithms.phrases import suggestion

Path = tuple[int, ...]


def stages_of(tree: Stage, path: Path = ()) -> Iterator[tuple[Path, Stage]]:
    yield path, tree
    for position, group in enumerate(tree.groups):
        yield from stages_of(group, (*path, position))


def stage_code(path: Path) -> str:
    """'1' for the root, then '2a', '2b', '3aa'."""
    return str(len(path) + 1) + "".join(chr(ord("a") + position % 26) for position in path)


def stage_name(path: Path) -> str:
    return tr("Stage {code}", code=stage_code(path))


def fitted_to(tree: Stage | None, classes: Sequence[str]) -> Stage:
    """The tree with each of the classes in it exactly once. Those that it does not name join the first stage."""
    unplaced = list(classes)

    def place(name: str) -> str | None:
        found = find_name(name, classes)
        return unplaced.pop(unplaced.index(found)) if found in unplaced else None

    known = _renamed(tree or Stage(), place)
    return _tidied(known.edit(classes=(*known.classes, *unplaced)))


def restaged(study: Study, classes: Sequence[str], change: Callable[[Stage], Stage]) -> Study:
    """The study with its tree changed; a tree that merges nothing is no tree."""
    tree = change(fitted_to(study.staging.tree, classes))
    return study.edit_at("staging.tree", tree if tree.groups else None)


def stopped_at(study: Study, classes: Sequence[str], path: Path, step: int | None) -> Study:
    """The study with the stage at `path` using the model as it stood after a step."""
    if not fitted_to(study.staging.tree, classes).groups:
        return study.edit_at("selection.last_step", step)
    return restaged(study, classes, lambda tree: edited(tree, path, lambda stage: stage.edit(last_step=step)))


def edited(tree: Stage, path: Path, change: Callable[[Stage], Stage]) -> Stage:
    if not path:
        return change(tree)
    groups = list(tree.groups)
    if path[0] >= len(groups):
        raise InputError("That stage is not in the tree.")
    groups[path[0]] = edited(groups[path[0]], path[1:], change)
    return tree.edit(groups=tuple(groups))


def moved(tree: Stage, classes: Collection[str], path: Path) -> Stage:
    """The classes taken from where they are and told apart at the stage at `path`."""
    rest = _renamed(tree, lambda name: None if name in classes else name)
    return _tidied(edited(rest, path, lambda stage: stage.edit(classes=(*stage.classes, *classes))))


def merged(tree: Stage, classes: Sequence[str]) -> Stage:
    """The classes made into one group, under the last stage that sees them all."""
    for name in classes:
        if find_name(name, tree.members) is None:
            raise InputError(
                "There is no class '{name}' to merge. {remedy}", name=name, remedy=suggestion(name, tree.members)
            )
    chosen = {find_name(name, tree.members) for name in classes}
    if not 2 <= len(chosen) < len(tree.members):
        raise InputError("To merge classes, choose at least two of them, and not all.")
    path = max((path for path, stage in stages_of(tree) if chosen < set(stage.members)), key=len)

    def merge(stage: Stage) -> Stage:
        group = _renamed(stage, lambda name: name if name in chosen else None)
        rest = _renamed(stage, lambda name: None if name in chosen else name)
        return rest.edit(groups=(*rest.groups, Stage(classes=group.classes, groups=group.groups)))

    return _tidied(edited(tree, path, merge))


def dissolved(tree: Stage, path: Path) -> Stage:
    """The stage at `path` given up, its branches joining the stage before it."""

    def lift(parent: Stage) -> Stage:
        gone, others = parent.groups[path[-1]], parent.groups[: path[-1]] + parent.groups[path[-1] + 1 :]
        return parent.edit(classes=parent.classes + gone.classes, groups=others + gone.groups)

    return edited(tree, path[:-1], lift)


def proposed(distances: Floats, classes: Sequence[str]) -> Stage:
    """Two stages: join the closest classes by average linkage, and stop where the next join is the longest leap."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    if len(classes) < 3:
        return Stage(classes=tuple(classes))
    joins = linkage(np.sqrt(distances[np.triu_indices(len(classes), 1)]), "average")
    clusters = cut_tree(joins, len(classes) - 1 - int(np.diff(joins[:, 2]).argmax())).ravel()
    groups = (Stage(classes=tuple(compress(classes, clusters == cluster))) for cluster in np.unique(clusters))
    return _tidied(Stage(groups=tuple(groups)))


def _renamed(stage: Stage, rename: Callable[[str], str | None]) -> Stage:
    """Drops the classes for which `rename` gives None, and leaves every path as it was."""
    classes = tuple(name for name in map(rename, stage.classes) if name is not None)
    return stage.edit(classes=classes, groups=tuple(_renamed(group, rename) for group in stage.groups))


def _tidied(stage: Stage) -> Stage:
    """Without stages that have nothing to tell apart."""
    groups = [_tidied(group) for group in stage.groups]
    classes = (*stage.classes, *(name for group in groups if len(group.members) == 1 for name in group.members))
    groups = [group for group in groups if len(group.members) > 1]
    return groups[0] if len(groups) == 1 and not classes else stage.edit(classes=classes, groups=tuple(groups))
