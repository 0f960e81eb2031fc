"""A fitted model by itself: what it needs to classify new samples, and no training row."""

from dataclasses import dataclass

from algorithms.arrays import Floats
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.data.transforms import Transforms
from algorithms.discriminant.rules.model import StagedRule


@dataclass(frozen=True, eq=False)
class FittedModel:
    class_column: str
    classes: tuple[str, ...]
    transforms: Transforms
    ranges: Floats
    """(p, 2): the least and greatest training value of each variable, as measured."""
    rule: StagedRule

    @classmethod
    def of(cls, sample: Sample, rule: StagedRule) -> "FittedModel":
        return cls(sample.class_column, sample.classes, sample.encoding, sample.ranges, rule)

    @property
    def names(self) -> tuple[str, ...]:
        return self.transforms.names
