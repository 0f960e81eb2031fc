import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import Study
from algorithms.tables import TableSource


@pytest.fixture
def data(reference):
    return reference / "discriminant" / "data"


@pytest.fixture
def draw():
    """Correlated normal classes as a frame with columns a, b, c, ... and `kind`."""

    def drawn(seed=0, sizes=(20, 25, 15), variables=5, apart=1.0):
        random = np.random.default_rng(seed)
        labels = np.repeat(np.arange(len(sizes)), sizes)
        mixing = np.eye(variables) + 0.4 * np.triu(random.standard_normal((variables, variables)), 1)
        values = random.standard_normal((len(labels), variables)) @ mixing
        values += apart * random.standard_normal((len(sizes), variables))[labels]
        names = list("abcdefghijklmnop"[:variables]) if variables <= 16 else [f"v{at}" for at in range(variables)]
        return pd.DataFrame(values, columns=names).assign(kind=[f"K{label:x}" for label in labels])

    return drawn


@pytest.fixture
def study_of():
    """Classical unless told otherwise. Other settings are given by path, with __ for the dot."""

    def made(frame, **settings):
        study = Study(table=TableSource.of_frame(frame), class_column="kind", classical=True)
        for path, value in settings.items():
            given = TableSource.of_frame(value, path) if isinstance(value, pd.DataFrame) else value
            study = study.edit_at(path.replace("__", "."), given)
        return study

    return made
