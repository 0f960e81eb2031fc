"""A fitted model by itself: what it needs to classify new samples, and no training row."""

from dataclasses import dataclass

from algorithms.arrays import Floats
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.data.transforms import Transforms
from algorithms.discriminant.rules.model import StagedRule
from algorithms.discriminant.study import Study


@dataclass(frozen=True, eq=False)
class FittedModel:
    class_column: str
    classes: tuple[str, ...]
    transforms: Transforms
    ranges: Floats
    """(p, 2): the least and greatest training value of each variable, as measured."""
    medians: Floats
    rule: StagedRule
    takes_gaps: bool
    """Whether a sample that lacks a variable is classified by the others."""
    names_strangers: bool
    """Whether a sample unlike every class is given the nearest one, as SPSS and R do."""

    @classmethod
    def of(cls, sample: Sample, rule: StagedRule, study: Study) -> FittedModel:
        return cls(
            class_column=sample.class_column,
            classes=sample.classes,
            transforms=sample.encoding,
            ranges=sample.ranges,
            medians=sample.medians,
            rule=rule,
            takes_gaps=study.fill_gaps or not study.classical,
            names_strangers=study.classical,
        )

    @property
    def names(self) -> tuple[str, ...]:
        return self.transforms.names

    @property
    def samples(self) -> int:
        """How many it was fitted to."""
        return int(self.rule.nodes[0].rule.scatter.counts.sum())
