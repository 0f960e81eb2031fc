"""A fitted model: a tree of stages, each with its own variables and rule. The usual model has one stage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from algorithms.arrays import Flags, Floats, Indices, softmax
from algorithms.discriminant.data.rows import pieces
from algorithms.discriminant.data.scatter import Scatter
from algorithms.discriminant.rules.bayes import LinearRule, QuadraticRule, Rule, StudentRule
from algorithms.discriminant.rules.choosing import Contest, Form, TrainingRows, every_variable
from algorithms.discriminant.rules.costs import cost_matrix, prior_weights
from algorithms.discriminant.rules.flexible import FlexibleRule
from algorithms.discriminant.rules.tree import Path, fitted_to, stages_of
from algorithms.discriminant.selection.stepwise import Step, select
from algorithms.discriminant.study import Classification, RuleName, Selection, Staging
from algorithms.messages import tr
from algorithms.progress import Progress, silent

UNTYPICAL = 0.01
LOWEST_LIMIT = 1e-4


@dataclass(frozen=True)
class Procedure:
    """How to get from rows to a model; validation follows it afresh in every fold."""

    selection: Selection
    classification: Classification
    staging: Staging
    off: tuple[str, ...] = ()
    """Candidates that no stage may use."""
    form: Form | None = None
    """The kind of rule, where it is not to be chosen again."""

    @property
    def tries_rules(self) -> bool:
        return self.classification.rule not in ("linear", "quadratic") and self.form is None


@dataclass(frozen=True, eq=False)
class FittedStage:
    """One fitted stage."""

    path: Path
    branches: tuple[tuple[int, ...], ...]
    """The classes in each of the groups that it tells apart."""
    branch_of: Indices
    """(g,) the branch of each class; -1 for a class that does not reach this stage."""
    selection: Selection
    allowed: Flags
    steps: tuple[Step, ...]
    adopted: int
    """The step in use."""
    rule: Rule

    @property
    def selected(self) -> Indices:
        """What stepwise selection picked. The rule uses these, or all the candidates if that validates better."""
        return self.steps[self.adopted].variables

    @property
    def uses_unselected(self) -> bool:
        return not np.array_equal(self.selected, self.rule.variables)

    @property
    def rule_name(self) -> RuleName:
        names: dict[type[Rule], RuleName] = {
            LinearRule: "linear",
            QuadraticRule: "quadratic",
            StudentRule: "student",
            FlexibleRule: "flexible",
        }
        return names[type(self.rule)]

    def rule_at(self, step: int) -> Rule:
        return self.rule.on(self.steps[min(step, len(self.steps) - 1)].variables)


@dataclass(frozen=True, eq=False)
class Answers:
    classes: Indices
    posteriors: Floats


@dataclass(frozen=True, eq=False)
class StagedRule:
    nodes: tuple[FittedStage, ...]
    """Each stage comes before those that follow from it."""
    costs: Floats | None
    follows_winners: bool
    least_typicality: float = UNTYPICAL
    """A sample less typical than this of every class is unlike them all."""

    @cached_property
    def variables(self) -> Indices:
        used = dict.fromkeys(variable for node in self.nodes for variable in node.rule.variables)
        return np.array(list(used), dtype=np.intp)

    def allowing_for(self, held_out: Floats) -> StagedRule:
        """With the limit lowered until only 1 % of samples like these would be called unlike every class."""
        limit = np.quantile(held_out, UNTYPICAL, method="lower") * min(1.0, UNTYPICAL * len(held_out))
        return replace(self, least_typicality=float(np.clip(limit, LOWEST_LIMIT, UNTYPICAL)))

    def classify(self, values: Floats, progress: Progress = silent) -> Answers:
        return self._answers(values, lambda node, piece: node.rule.scores(values[piece]), progress)

    def leave_one_out(self, values: Floats, labels: Indices, progress: Progress = silent) -> Answers:
        """For the training rows. The variables and priors stay as they are, as in SPSS and R."""

        def scores(node: FittedStage, piece: slice) -> Floats:
            block, own = values[piece], node.branch_of[labels[piece]]
            trained = own >= 0
            if trained.all():
                return node.rule.left_out_scores(block, own)
            found = node.rule.scores(block)
            found[trained] = node.rule.left_out_scores(block[trained], own[trained])
            return found

        return self._answers(values, scores, progress)

    def typicality(self, values: Floats, progress: Progress = silent) -> Floats:
        """(n, g): for each class, the lowest typicality among the stages that lead to it."""
        found = np.tile((self.nodes[0].branch_of >= 0).astype(np.float64), (len(values), 1))
        for piece in pieces(*values.shape):
            progress(piece.start / len(values), tr("Checking how typical the samples are"))
            for node in self.nodes:
                seen = node.branch_of >= 0
                own = node.rule.typicality(values[piece])[:, node.branch_of[seen]]
                found[piece, seen] = np.minimum(found[piece, seen], own)
        return found

    def _answers(self, values: Floats, scores: Callable[[FittedStage, slice], Floats], progress: Progress) -> Answers:
        known = self.nodes[0].branch_of >= 0
        classes, posteriors = np.empty(len(values), dtype=np.intp), np.tile(known.astype(np.float64), (len(values), 1))
        for piece in pieces(*values.shape):
            progress(piece.start / len(values), tr("Classifying"))
            block = posteriors[piece]
            on_route = np.tile(known, (len(block), 1))
            for node in self.nodes:
                shares, unseen = softmax(scores(node, piece)), node.branch_of < 0
                block *= np.where(unseen, 1.0, shares[:, node.branch_of])
                if self.follows_winners:
                    on_route &= unseen | (node.branch_of == shares.argmax(axis=1)[:, None])
            if self.costs is not None:
                classes[piece] = (block @ self.costs).argmin(axis=1)
            else:
                classes[piece] = (on_route if self.follows_winners else block).argmax(axis=1)
        return Answers(classes, posteriors)


def fit(
    scatter: Scatter,
    names: Sequence[str],
    classes: Sequence[str],
    procedure: Procedure,
    progress: Progress = silent,
    rows: TrainingRows | None = None,
) -> StagedRule:
    """Select and fit at every stage. A class with no rows, as can happen in a fold, is left out.

    `rows` are needed only by a procedure that tries rules.
    """
    given = prior_weights(procedure.classification, classes)
    weights = scatter.counts if given is None else given
    tree = fitted_to(procedure.staging.tree, classes)
    forced = [names.index(name) for name in dict.fromkeys(procedure.selection.forced) if name in names]
    nodes = []
    for path, stage in stages_of(tree):
        groups = [(name,) for name in stage.classes] + [group.members for group in stage.groups]
        present = (tuple(k for k in sorted(map(classes.index, group)) if scatter.counts[k]) for group in groups)
        branches = tuple(sorted(filter(None, present)))
        if path and len(branches) < 2:
            continue
        branch_of = np.full(len(classes), -1)
        for position, branch in enumerate(branches):
            branch_of[list(branch)] = position
        selection = procedure.selection
        if tree.groups:
            selection = selection.edit(criterion=stage.criterion or selection.criterion, last_step=stage.last_step)
        barred = {*procedure.off, *stage.off}
        allowed, merged = np.array([name not in barred for name in names], dtype=bool), scatter.merged(branches)
        steps = select(merged, selection, allowed, forced, progress)
        adopted = len(steps) - 1 if selection.last_step is None else min(selection.last_step, len(steps) - 1)
        priors = np.array([weights[list(branch)].sum() for branch in branches])
        name = procedure.classification.rule
        rule: Rule = (QuadraticRule if name == "quadratic" else LinearRule)(
            merged, steps[adopted].variables, priors / priors.sum()
        )
        if (form := procedure.form) and len(rule.variables):
            every = every_variable(merged, allowed, selection.tolerance) if form.every_variable else ()
            rule = form.rule(merged, np.asarray(every) if len(every) else rule.variables, rule.priors)
        elif rows and procedure.tries_rules and len(rule.variables):
            contest = Contest(
                rows=rows,
                branches=branches,
                branch_of=branch_of,
                allowed=allowed,
                tolerance=selection.tolerance,
                weights=None if given is None else priors,
                select=partial(select, selection=selection, allowed=allowed, forced=forced, progress=progress),
            )
            fixed = bool(selection.subset_size or selection.screen)
            rule = contest.winner(name, rule, last_step=selection.last_step, fixed=fixed)
        nodes.append(
            FittedStage(
                path=path,
                branches=branches,
                branch_of=branch_of,
                selection=selection,
                allowed=allowed,
                steps=steps,
                adopted=adopted,
                rule=rule,
            )
        )
    costs = cost_matrix(procedure.classification.costs, classes)
    plain = np.array_equal(costs, 1 - np.eye(len(classes)))
    return StagedRule(
        tuple(nodes), None if plain else costs, plain and len(nodes) > 1 and procedure.staging.routing == "hard"
    )
