import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.discriminant import EXAMPLES, Derived, Selection, Study, Variables, analyse, compare_runs
from algorithms.discriminant.data.scatter import scatter_of
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.errors import Cancelled, InputError
from algorithms.tables import Derive, Keep, TableSource


def test_pure_noise_is_validated_at_chance(draw, study_of):
    selection = Selection(f_enter=2, f_remove=1.8)
    results = [analyse(study_of(draw(seed, (10, 10, 10), 11, apart=0), selection=selection)) for seed in range(40)]
    assert np.mean([result.validated.accuracy for result in results]) == pytest.approx(1 / 3, abs=0.045)
    assert np.mean([result.leave_one_out.accuracy for result in results]) > 0.42


def test_each_fold_is_a_whole_analysis_of_the_other_rows(draw, study_of):
    frame = draw(4, variables=8, apart=0.4).assign(Well=list("PQRS") * 15)
    result, chosen, stopped_early = analyse(study_of(frame)), [], 0
    for _, held_out in frame.groupby("Well"):
        study = study_of(frame.drop(held_out.index), test_table=held_out)
        alone = analyse(study)
        assert result.validated.posteriors[held_out.index] == pytest.approx(alone.test.posteriors)
        stopped_early += analyse(study.edit_at("selection.last_step", 1)).test.confusion
        chosen += alone.selected
    assert result.records[0].chosen == pytest.approx([chosen.count(name) / 4 for name in "abcdefgh"])
    assert (result.records[0].confusions[1] == stopped_early).all()
    assert (result.records[0].confusions[-1] == result.validated.confusion).all()
    assert "from wells the model has not seen" in result.answer


@given(st.integers(0, 1000), st.sampled_from([1.0, 1e-8, 1e9]), st.sampled_from([0.0, 1e12]))
def test_subtracting_a_fold_equals_summing_the_rest(seed, scale, outlier):
    random = np.random.default_rng(seed)
    values, labels = (random.standard_normal((40, 3)) + 1e4) * scale, np.arange(40) % 3
    values[0, 0] += outlier * scale
    rest = scatter_of(values, labels, 3).without(values, labels, np.arange(10))
    for k in range(3):
        rows = values[10:][labels[10:] == k]
        assert rest.means[k] == pytest.approx(rows.mean(axis=0), rel=1e-12)
        assert rest.by_class[k] / scale**2 == pytest.approx(9 * np.cov(rows.T) / scale**2, abs=1e-8)


def test_llobregat_by_site():
    result = analyse(EXAMPLES["llobregat"]().edit(classical=True, variables=Variables(transform="log")))
    assert (result.folds.column, result.folds.count) == ("Site", 30)
    assert (result.validated.accuracy, result.leave_one_out.accuracy) == pytest.approx((0.60, 0.81), abs=0.01)
    assert (
        "linear rule on 9 of 14 variables" in result.answer
        and "sites" in result.answer
        and "29\u00a0%" in result.answer
    )


def test_ironbark_by_depth_blocks(data):
    result = analyse(Study(table=TableSource.of(data / "ironbark1_by_formation.csv"), classical=True))
    assert result.validated.accuracy == pytest.approx(0.778, abs=0.001)
    assert "depth blocks" in result.answer


def test_panoma_blind_wells_and_their_miscoded_column(data):
    whole, blind = TableSource.of(data / "panoma.csv"), '[Well Name] in ("STUART", "CRAWFORD")'
    assert any("Marine" in n.text and "CRAWFORD and STUART" in n.text for n in analyse(Study(table=whole)).notices)
    study = Study(
        classical=True,
        table=whole.then(Keep(rule=f"not {blind}")),
        test_table=whole.then(Keep(rule=blind)),
        variables=Variables(transforms=(("ILD", "log"),)),
    )
    shipped = analyse(study)
    assert "Check Marine" in shipped.answer and shipped.test.accuracy < 0.2
    assert any(n.level == "warning" and "Marine runs from 0 to 1, but from 1 to 2" in n.text for n in shipped.notices)
    mended = analyse(study.edit(test_table=study.test_table.then(Derive(name="Marine", formula="Marine + 1"))))
    assert mended.test.accuracy == pytest.approx(0.502, abs=0.001)
    assert "Check" not in mended.answer


@pytest.mark.parametrize("shuffled", [False, True])
def test_depth_blocks_are_runs_within_each_class(draw, study_of, shuffled):
    frame = draw().assign(Depth=np.arange(60) * 0.5 + 100)
    frame = frame.sample(frac=1, random_state=1) if shuffled else frame
    folds = analyse(study_of(frame)).folds
    assert folds.by == "depth"
    expected = np.concatenate([np.repeat(range(5), size) for size in (4, 5, 3)])
    assert list(folds.of_row) == list(expected[frame.index])


@pytest.mark.parametrize("folds", [None, 2, 3])
def test_a_class_found_in_one_well_stays_in_every_training_set(draw, study_of, folds):
    result = analyse(study_of(draw().assign(Hole=[*"PQRS" * 11, *"T" * 16]), validation__folds=folds))
    for fold in range(result.folds.count):
        assert len(set(result.sample.labels[result.folds.of_row != fold])) == 3
    assert any("every sample of 'K2'" in notice.text for notice in result.notices)


def test_the_folds_column_is_no_candidate_and_cannot_be_the_class(draw, study_of):
    frame = draw().assign(batch=np.arange(60) % 4 + 0.5)
    result = analyse(study_of(frame, validation__column="Batch"))
    assert "batch" not in result.sample.names and result.folds.count == 4
    with pytest.raises(InputError, match="which is the class"):
        analyse(study_of(frame, validation__column="kind"))


def test_the_interval_covers_the_truth_when_wells_err_together():
    random, clusters, covered, naive = np.random.default_rng(0), np.repeat(np.arange(12), 40), 0, 0
    for _ in range(400):
        right = random.random(480) < random.beta(3.5, 1.5, 12)[clusters]
        outcome = Outcome(np.ones(480, dtype=int), right * 1, np.zeros((480, 2)), np.arange(480))
        covered += outcome.interval(clusters)[0] < 0.7 < outcome.interval(clusters)[1]
        naive += outcome.interval()[0] < 0.7 < outcome.interval()[1]
    assert covered / 400 == pytest.approx(0.95, abs=0.03) and naive / 400 < 0.7


def test_each_row_of_the_comparison_is_that_analysis(draw, study_of):
    frame = draw(2, apart=0.6)
    study = study_of(frame, variables__derived=(Derived(name="ab", formula="a * b"),), test_table=frame[::2])
    pinned = study.edit_at("classification.rule", "quadratic")
    study = pinned.pinned("Curved").edit(classification=study.classification)
    everything = study.edit_at("selection.criterion", "none")
    expected = {
        "Raw variables": everything.edit(variables=Variables()),
        "With derived variables": everything,
        "Screened": everything.edit_at("selection.screen", True),
        "Stepwise": study,
        "Curved": pinned,
    }
    rows = compare_runs(study).set_index("Run")
    assert list(rows.index) == [*list(expected)[:4], "Staged, as proposed", "Curved"]
    for title, alone in ((title, analyse(variant)) for title, variant in expected.items()):
        scores = alone.training.accuracy, alone.validated.accuracy, alone.test.accuracy, ", ".join(alone.selected)
        assert tuple(rows.loc[title, ["Training", "Validated", "Test", "Uses"]]) == scores
    assert Study.model_validate_json(study.model_dump_json()) == study


def test_cancelling_stops_the_validation(study_of):
    def cancel(fraction, phrase):
        if phrase.startswith("Validating, fold 2"):
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(study_of(pd.DataFrame({"a": np.sin(range(40)), "kind": list("AB") * 20})), cancel)
