"""A gas log's layers: as a table, beside the curves of one well, and as a LAS file."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.discriminant.data.deriving import with_derived
from algorithms.discriminant.data.gas_ratios import drilling_rate, gas_columns, match_preset
from algorithms.discriminant.data.labels import is_unknown
from algorithms.discriminant.data.shows import picks_shows
from algorithms.discriminant.result import Result
from algorithms.discriminant.study import Variables
from algorithms.discriminant.validation.prediction import Batch, Prediction, predict
from algorithms.io.atomic import replacing
from algorithms.messages import heading, tr
from algorithms.tables import load_table
from algorithms.tables.steps.shows import (
    BACKGROUND,
    BACKGROUND_METRES,
    BASE,
    CONTRAST,
    THICKNESS,
    TOP,
    depth_column,
    gas_wells,
    label_codes,
)
from algorithms.tables.units import factor_between, split_unit

WELL, FLUID, POSTERIOR, TESTED = heading("Well"), heading("Fluid"), heading("Posterior"), heading("Tested")
MAIN_RATIOS = (CONTRAST, "Wh", "Bh", "Ch", "C1/C2")
COMPONENTS = ("C1", "C2", "C3", "iC4", "nC4", "C4", "iC5", "nC5", "C5")
_BATCHES = {"new_table": Batch.NEW, "test_table": Batch.TEST, "table": Batch.TRAINING}


@dataclass(frozen=True, eq=False)
class Track:
    title: str
    curves: dict[str, Floats]
    logarithmic: bool


@dataclass(frozen=True, eq=False)
class GasLog:
    table: str
    """The study's field that holds the well."""
    well: str
    unit: str
    metre: float
    step: float
    depths: Floats
    gas: Floats
    gas_unit: str
    tracks: tuple[Track, ...]
    tests: tuple[tuple[float, float, str], ...]
    layers: pd.DataFrame
    classes: tuple[str, ...]

    @property
    def intervals(self) -> list[tuple[float, float]]:
        return list(zip(self.layers[TOP].tolist(), self.layers[BASE].tolist(), strict=True))


def layer_table(result: Result) -> pd.DataFrame:
    """The shows of a gas log with their fluids, the new wells first. Every other depth is no show.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.

    Returns
    -------
    pandas.DataFrame
        Well, top, base, thickness, the model's fluid and its posterior, the tested fluid and the main ratios.
        It is empty if the samples are not shows.
    """
    frames = [layers_of(each) for each in _classified_shows(result).values()]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def layers_of(prediction: Prediction) -> pd.DataFrame:
    table, layers = prediction.table, prediction.layers()
    codes, names = label_codes(table, prediction.model.class_column)
    return pd.DataFrame(
        {
            WELL: pd.Series([layer["well"] for layer in layers], dtype=object),
            **{name: table.numbers(name)[prediction.rows] for name in (TOP, BASE, THICKNESS)},
            FLUID: pd.Series([layer["class"] for layer in layers], dtype=object),
            POSTERIOR: np.array([layer["posterior"] for layer in layers], dtype=float),
            TESTED: np.array([*("" if is_unknown(name) else name for name in names), ""], dtype=object)[
                codes[prediction.rows]
            ],
            **{name: table.numbers(name)[prediction.rows] for name in MAIN_RATIOS if table.find(name)},
        }
    )


def _classified_shows(result: Result) -> dict[str, Prediction]:
    if not result.of_shows:
        return {}
    every = predict(Batch.TRAINING, result.table, np.arange(len(result.table)), result.fitted)
    by_batch = {each.batch: each for each in (*result.predictions, every) if each.of_shows}
    return {field: by_batch[batch] for field, batch in _BATCHES.items() if batch in by_batch}


def gas_logs(result: Result) -> list[GasLog]:
    """Every well, the new ones first."""
    logs = []
    for field, prediction in _classified_shows(result).items():
        source = getattr(result.plan, field)
        step, layers = picks_shows(source), layers_of(prediction)
        assert step
        table = load_table(source.edit(steps=source.steps[:-1]))
        ratios = tuple(each for each in match_preset("haworth", table).derived if not table.find(each.name))
        table = with_derived(table, Variables(derived=ratios), new=True)
        gases, rate, (codes, fluids) = gas_columns(table), drilling_rate(table), label_codes(table, step.label)
        for well in gas_wells(table, step.gas):
            total = {split_unit(step.gas)[0]: well.gas, BACKGROUND: well.running_median(BACKGROUND_METRES)}
            tracks = [Track(table.titled(step.gas), total, logarithmic=True)]
            if rate:
                tracks.insert(0, Track(table.titled(rate), {rate: table.numbers(rate)[well.rows]}, logarithmic=False))
            unit = table.units.get(gases.get("C1", ""), "")
            components = {
                gas: table.numbers(gases[gas])[well.rows] * (factor_between(table.units.get(gases[gas], ""), unit) or 1)
                for gas in COMPONENTS
                if gas in gases
            }
            title = tr("Gases ({unit})", unit=unit) if unit else tr("Gases")
            wetness = {name: table.numbers(name)[well.rows] for name in ("Wh", "Bh", "Ch") if table.find(name)}
            tracks += [Track(title, components, logarithmic=True), Track(tr("Ratios"), wetness, logarithmic=True)]
            own = codes[well.rows]
            starts = np.flatnonzero(np.diff(own, prepend=-2))
            tests = zip(well.depths[starts], well.depths[np.append(starts[1:], len(own)) - 1], own[starts], strict=True)
            logs.append(
                GasLog(
                    table=field,
                    well=well.name,
                    unit=table.units.get(str(depth_column(table)), ""),
                    metre=well.metre,
                    step=well.step,
                    depths=well.depths,
                    gas=well.gas,
                    gas_unit=table.units.get(step.gas, ""),
                    tracks=tuple(track for track in tracks if track.curves),
                    tests=tuple((top, base + well.step, fluids[code]) for top, base, code in tests if code >= 0),
                    layers=layers[layers[WELL] == well.name].reset_index(drop=True),
                    classes=result.sample.classes,
                )
            )
    return logs


def write_las(log: GasLog, path: Path) -> None:
    """FLUID is 0 for no show, counts the classes from 1, and is -1 for a show that has none."""
    import lasio

    def plain(text: str) -> str:
        return re.sub(r"[\s:]+", " ", text)

    fluid, posterior = np.zeros(len(log.depths)), np.full(len(log.depths), np.nan)
    for (top, base), name, chance in zip(log.intervals, log.layers[FLUID], log.layers[POSTERIOR], strict=True):
        inside = (log.depths >= top - log.step / 1000) & (log.depths < base - log.step / 1000)
        fluid[inside], posterior[inside] = log.classes.index(name) + 1 if name in log.classes else -1, chance
    las = lasio.LASFile()
    las.well["WELL"].value, las.well["NULL"].value = plain(log.well), -999.25
    las.append_curve("DEPT", log.depths, unit=log.unit, descr="Depth")
    las.append_curve("GAS", log.gas, unit=log.gas_unit, descr="The gas that the shows were picked on")
    las.append_curve("FLUID", fluid, descr="0 no show, -1 a show with no class, else as in the parameters")
    las.append_curve("POSTERIOR", posterior, descr="Probability of that fluid")
    for code, name in enumerate(log.classes, start=1):
        las.params.append(lasio.HeaderItem(f"FLUID{code}", value=plain(name), descr=f"FLUID = {code}"))
    regular = np.allclose(np.diff(log.depths), log.step, rtol=1e-3)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        las.write(file, version=2, fmt="%.8g", STEP=log.step if regular else 0)
