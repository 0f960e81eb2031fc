import numpy as np
import pandas as pd
import pytest
from scipy import stats

from algorithms.discriminant import analyse, chart
from algorithms.tables import TableSource, load_table
from algorithms.tables.steps.marking import marking


def test_pure_waters_lie_at_the_corners_of_the_piper_diamond(draw, study_of):
    ions = pd.DataFrame(
        np.exp(draw(variables=6).iloc[:, :6].to_numpy()), columns=["Ca2+", "Mg", "Na", "HCO3-", "SO4", "Cl"]
    )
    # Calcium bicarbonate, sodium chloride, gypsum, soda, and one milliequivalent of each ion.
    ions[:5] = [
        [40, 0, 0, 122, 0, 0],
        [0, 0, 23, 0, 0, 35],
        [40, 0, 0, 0, 96, 0],
        [0, 0, 23, 61, 0, 0],
        [20.04, 12.15, 22.99, 61.02, 48.03, 35.45],
    ]
    places = chart(analyse(study_of(ions.assign(kind=draw().kind))), "piper").places
    rise = np.sqrt(3) / 2
    assert places[:4, 2] - places[3, 2] == pytest.approx(np.array([[-0.5, rise], [0.5, rise], [0, 2 * rise], [0, 0]]))
    assert places[4, 0] == pytest.approx([0.5, rise / 3], abs=1e-3)


def test_the_probability_plot_ranks_each_class_and_a_lasso_finds_its_samples(draw, study_of):
    frame = draw()
    result = analyse(study_of(frame))
    assert chart(result, "probability", ["a"]).places[:20, 0, 0] == pytest.approx(
        stats.norm.ppf((frame.a[:20].rank() - 0.5) / 20)
    )
    inside = chart(result, "xy", ["a", "b"]).inside(np.array([[0, 0], [9, 0], [9, 9], [0, 9]]))
    assert list(inside) == list(frame.query("a > 0 and b > 0").index)


def test_marked_samples_are_found_again_when_the_file_is_sorted(draw):
    frame = draw()
    step = marking(load_table(TableSource.of_frame(frame)), np.array([3, 40]), "kind", "K9")
    again = load_table(TableSource.of_frame(frame.sort_values("b")).then(step)).frame
    assert sorted(again.a[again.kind == "K9"]) == pytest.approx(sorted(frame.a[[3, 40]]))
