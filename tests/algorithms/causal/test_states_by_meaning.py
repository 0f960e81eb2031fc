import gzip

import pandas as pd
import pytest

from algorithms.causal import Case, Study, Variable, analyse, query
from algorithms.errors import InputError
from algorithms.io.networks import read_network
from algorithms.sources import Source
from algorithms.tables import TableSource


def first_case(cases, yes, no, **settings):
    frame = pd.read_csv(cases / "networks/flags.csv").astype(object).replace({1: yes, 0: no})
    network = Source.of(cases / "networks/flags.bif")
    return analyse(
        Study(
            table=TableSource.of_frame(frame),
            network=network,
            outcome="leak",
            event=("yes",),
            case=Case(row=1),
            **settings,
        )
    )


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("Y", "N"), ("TRUE", "false"), ("是", "否")])
def test_flags_meet_states_by_meaning(cases, yes, no):
    assert first_case(cases, yes, no).summary()["main_factors"] == ["valve_failed"]


def test_other_values_are_asked_about_and_can_be_named(cases):
    with pytest.raises(InputError, match="Which state is meant by '2'"):
        first_case(cases, 2, 1)
    named = tuple(Variable(name=name, renamed=(("2", "yes"), ("1", "no"))) for name in ("valve_failed", "pump_failed"))
    assert first_case(cases, 2, 1, variables=named).summary()["main_factors"] == ["valve_failed"]


def test_a_row_that_is_far_from_summing_to_one_is_refused(cases):
    with pytest.raises(InputError, match=r"'valve_failed' add up to 0\.19"):
        read_network(cases / "networks/typo.bif")


def test_unquoted_hugin_states_and_a_gzipped_bif(cases, tmp_path):
    assert query(read_network(cases / "networks/plain.net")) == {"Rain": pytest.approx({"yes": 0.3, "no": 0.7})}
    (tmp_path / "a.bif.gz").write_bytes(gzip.compress((cases / "networks/flags.bif").read_bytes()))
    assert query(read_network(tmp_path / "a.bif.gz"), {"valve_failed": "1", "pump_failed": "N"})["leak"][
        "yes"
    ] == pytest.approx(0.9)
