import numpy as np
import pandas as pd
import pytest

from algorithms.causal import AFTER_EVENT, Case, Study, Variable, analyse
from algorithms.causal.data.columns import columns_of
from algorithms.errors import InputError
from algorithms.io.networks import write_network
from algorithms.sources import Source
from algorithms.tables import TableSource
from tests.algorithms.causal.made_up import register, study_of


def coding(values, **choices):
    return columns_of(study_of(pd.DataFrame({"v": values}), variables=(Variable(name="v", **choices),)))["v"].coding


@pytest.mark.parametrize(
    ("values", "choices", "states", "codes"),
    [
        ([0.5, 1.5, 2.5], {}, ("< 1.5", "≥ 1.5"), [0, 1, 1]),
        ([30, 1, 2, 30], {}, ("1", "2", "30"), [2, 0, 1, 2]),
        ([1, 2, 3, 4, 5, 60], {"cut": "quantiles"}, ("< 3", "3 to < 5", "≥ 5"), [0, 0, 1, 1, 2, 2]),
        ([0, 0, 0, 0, 0, 7], {"cut": "quantiles"}, ("< 7", "≥ 7"), [0, 0, 0, 0, 0, 1]),
        ([1, 5, 9], {"cut": "manual", "cuts": (9, 2)}, ("< 2", "2 to < 9", "≥ 9"), [0, 1, 2]),
        (["11 - 15", "6 - 10", "None"], {}, ("6 - 10", "11 - 15", "None"), [1, 0, 2]),
        (["fog", "rain", "snow"], {"renamed": (("rain", "wet"), ("snow", "wet"))}, ("fog", "wet"), [0, 1, 1]),
    ],
)
def test_columns_become_states(values, choices, states, codes):
    found = coding(values, **choices)
    assert (found.states, found.codes.tolist()) == (states, codes)


def test_unsuited_columns_start_switched_off():
    frame, random = register(1500), np.random.default_rng(1)
    frame = frame.assign(
        case_id=[f"A{at}" for at in range(1500)],
        story=[f"the car left road {at}" for at in range(1500)],
        year=2020,
        wet_code=(frame.wet == "yes") + 1,
        street=[f"s{at}" for at in random.integers(500, size=1500)],
        weight=np.exp(2 * random.normal(size=1500)),
        load_weight=random.normal(900, 50, 1500),
    )
    result = analyse(study_of(frame, outcome="skid"))
    assert result.network.names == ("rain", "wet", "skid", "age", "load_weight")
    assert any("wet_code (the same as wet)" in notice.text for notice in result.notices)
    with pytest.raises(InputError, match=r"'street' has 4\d\d states; the limit is 100. Derive a coarser"):
        analyse(study_of(frame, variables=(Variable(name="street", used=True),)))


@pytest.mark.parametrize("otherwise", [0.0, np.nan])
def test_a_column_that_gives_the_outcome_away_is_never_a_cause(otherwise):
    frame = register()
    days = np.exp(np.random.default_rng(2).normal(2, 1.5, len(frame)))
    frame["days_lost"] = np.where(frame.skid == "yes", days, otherwise)
    result = analyse(study_of(frame, outcome="skid", variables=(Variable(name="days_lost", used=True),)))
    assert result.model.records.tiers[-1] == AFTER_EVENT
    assert {factor.name for factor in result.events.factors} == {"rain", "wet"}
    assert any("after the event: 'days_lost' (it gives the outcome away)" in notice.text for notice in result.notices)


def test_scattered_blanks_lose_no_rows_and_little_effect():
    frame, random = register(6000), np.random.default_rng(3)
    gappy = frame.mask((random.random(frame.shape) < 0.3) & (frame.columns != "skid"))
    whole, holed = (analyse(study_of(each, outcome="skid")) for each in (frame, gappy))
    assert holed.model.records.training.shape[1] == 6000
    assert holed.events.factor("wet").independent == pytest.approx(whole.events.factor("wet").independent, abs=0.04)


def test_blanks_that_follow_the_outcome_do_not_become_a_cause_unnoticed():
    frame, random = register(), np.random.default_rng(4)
    frame["colour"] = pd.Series(random.choice(["red", "blue"], len(frame))).mask(
        (frame.skid == "yes") & (random.random(len(frame)) < 0.6)
    )
    filled = analyse(study_of(frame, outcome="skid"))
    assert ("colour", "skid") not in filled.network.arcs
    assert any("blank goes with the outcome in 'colour'" in notice.text for notice in filled.notices)
    as_state = analyse(study_of(frame, outcome="skid", missing="state"))
    assert any("Being blank counts as a state of 'colour'" in notice.text for notice in as_state.notices)


def test_rows_with_no_outcome_are_not_learned_from_but_can_be_explained():
    frame = register(500)
    frame.loc[:9, "skid"] = None
    result = analyse(study_of(frame, outcome="skid", case=Case(row=1)))
    assert result.model.records.training.shape[1] == 490
    assert not np.isnan(result.case.factors[0].joint)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"outcome": "skids"}, "Did you mean 'skid'"),
        ({"outcome": "level"}, "which states of 'level' count as the event"),
        ({"outcome": "skid", "event": ("yes", "no")}, "Leave one out"),
        ({"outcome": "same"}, "the same in every row"),
    ],
)
def test_an_unusable_outcome_is_explained(settings, message):
    with pytest.raises(InputError, match=message):
        analyse(study_of(register(300).assign(level=list("abc") * 100, same="x"), **settings))


def test_a_table_supplies_the_cases_of_an_experts_network(tmp_path):
    frame = register(400).drop(columns="age")
    learned = analyse(study_of(frame, outcome="skid"))
    write_network(learned.network, tmp_path / "road.net")
    table = TableSource.of_frame(frame.rename(columns=str.upper).iloc[:, ::-1])
    given = analyse(Study(table=table, network=Source.of(tmp_path / "road.net"), outcome="skid"))
    assert given.events.factor("wet").joint == pytest.approx(learned.events.factor("wet").mean_influence)


def test_a_table_as_a_spreadsheet_saves_it_gives_the_clean_result(tmp_path):
    frame = register(600).rename(columns={"skid": "侧滑"}).assign(age=lambda it: it.age + 0.5)
    messy = "Road register\r\n\r\n" + frame.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    (tmp_path / "事故.csv").write_bytes(messy.encode("gbk"))
    clean = study_of(frame, outcome="侧滑")
    # Two Chinese characters among 600 English rows are too few to tell the encoding by.
    with pytest.raises(InputError, match="choose the file's encoding"):
        analyse(clean.edit(table=TableSource.of(tmp_path / "事故.csv")))
    chosen = TableSource.of(tmp_path / "事故.csv", encoding="gbk")
    assert analyse(clean.edit(table=chosen)).summary() == analyse(clean).summary()
