"""Outside checks on synthetic samples, which need no reference data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from algorithms.discriminant import Selection, Study, analyse
from algorithms.discriminant.rules.canonical import canonical_functions
from algorithms.discriminant.validation.prediction import Batch, predict
from algorithms.tables import TableSource, load_table

NAMES = ["Cu", "Zn", "Pb", "Ni"]


def samples(seed):
    random = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2, 3], [30, 22, 41, 17])
    values = (random.standard_normal((len(labels), 4)) + random.normal(0, 1.2, (4, 4))[labels]) @ random.random((4, 4))
    frame = pd.DataFrame(values + 50, columns=NAMES).assign(Rock=[f"unit {label}" for label in labels])
    study = Study(
        classical=True, table=TableSource.of_frame(frame), selection=Selection(criterion="none", tolerance=1e-9)
    )
    return frame, analyse(study)


@pytest.mark.parametrize("seed", range(3))
def test_the_canonical_functions(seed):
    frame, result = samples(seed)
    rule, theirs = result.model.nodes[0].rule, LinearDiscriminantAnalysis().fit(frame[NAMES], frame["Rock"])
    ours = canonical_functions(rule.scatter, rule.variables)
    scores = frame[NAMES].to_numpy()[:, rule.variables] @ ours.coefficients + ours.constants
    expected = theirs.transform(frame[NAMES])
    # Versions of scikit-learn differ in the divisor of the pooled spread; SPSS's is the rows less the classes.
    within = expected - pd.DataFrame(expected).groupby(frame["Rock"]).transform("mean").to_numpy()
    expected = expected / np.sqrt((within**2).sum(axis=0) / (len(frame) - 4))
    np.testing.assert_allclose(ours.shares, theirs.explained_variance_ratio_, atol=1e-8)
    np.testing.assert_allclose(scores * np.sign((scores * expected).sum(axis=0)), expected, atol=1e-6)


def test_a_fitted_model_classifies_new_samples_without_its_training_rows():
    frame, result = samples(0)
    fitted, new = result.fitted, frame[NAMES].iloc[::3] + 0.1
    prediction = predict(Batch.NEW, load_table(TableSource.of_frame(new)), np.arange(len(new)), fitted)
    expected = LinearDiscriminantAnalysis().fit(frame[NAMES], frame["Rock"]).predict(new)
    assert np.array(fitted.classes)[prediction.classes].tolist() == expected.tolist()
