"""The models beside scikit-learn's, for speed and for accuracy."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np
import pandas as pd

from algorithms.cache import forget_stages
from algorithms.progress import silent
from algorithms.prospectivity import Ground, Model, Pattern, Weighting, analyse, features, layer
from algorithms.prospectivity.evidence.sites import locate
from algorithms.prospectivity.evidence.stack import build_stack
from algorithms.prospectivity.grid.layout import lay_out
from algorithms.prospectivity.models.baselines import Baseline
from algorithms.prospectivity.models.learning import learn
from algorithms.prospectivity.models.training_set import Splitting, whole_training_set
from algorithms.prospectivity.scoring.posterior import score_cells
from algorithms.prospectivity.validation.held_out import Trial, cross_validate
from algorithms.threads import one_blas_thread
from benchmarks.harness import Row, Timing, reference_folder, timed
from benchmarks.prospectivity.inputs import real_studies, synthetic

FRESH_FOLDS = 2027
"""A seed of the folds on which no choice of design was made."""


def _sites(fitted, count: int):
    """The deposits and as many background cells."""
    return fitted.training.inputs[: 2 * count].astype(float), fitted.training.labels[: 2 * count]


def tuning() -> Iterator[Row]:
    result = analyse(synthetic(500, deposits=1000).edit_at("validation.repeats", 1))
    with one_blas_thread():
        ours = timed(lambda: learn(whole_training_set(result.stack, result.deposits), result.plan), 5)
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    search = GridSearchCV(
        SVC(), {"C": np.logspace(-1, 3, 5), "gamma": np.logspace(-3, 1, 5)}, scoring="roc_auc", n_jobs=-1
    )
    peer = timed(lambda: search.fit(*_sites(ours.value, 1000)), 1)
    note = "The search has 25 points and 5 folds, on all cores."
    yield Row("Tuning the default LS-SVM, 1,000 deposits", ours, "SVC grid search", peer.seconds, 20, note=note)


def default_analysis() -> Iterator[Row]:
    study = synthetic(1000, deposits=40)
    ours = timed(lambda: analyse(study), 3, forget_stages)
    result, job = ours.value, "Default analysis with textures and both tests, 1M cells × 10 layers, 40 deposits"
    yield Row(job, ours, at_most=3.6)
    trial, forest = (
        Trial(result.stack, result.deposits, None, result.folds),
        Baseline("random_forest", result.plan.buffer, 0),
    )
    import_module("sklearn.ensemble")
    theirs = timed(lambda: cross_validate(trial, forest), 1)
    aucs = f"AUC {result.test.success_rate.auc:.3f}; the forest's {theirs.value.success_rate.auc:.3f}."
    note = f"The forest is the comparison's, of 300 trees, on the same 50 folds; it reads and maps nothing. {aucs}"
    yield Row(job, ours, "random forest", theirs.seconds, 5, note=note)


def scoring() -> Iterator[Row]:
    result = analyse(synthetic(1000, deposits=100).edit_at("validation.repeats", 1).edit_at("model.textures", False))
    fitted = result.posterior.fitted
    ours = timed(lambda: score_cells(result.stack, fitted, silent), 5)
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF
    from sklearn.svm import SVC

    sites, cells = _sites(fitted, 100), fitted.encoding.of(result.stack.places(np.arange(1_000_000)))
    svc, forest = SVC().fit(*sites), RandomForestClassifier(n_jobs=-1, random_state=0).fit(*sites)
    process = GaussianProcessRegressor(RBF(3.0), alpha=0.3, optimizer=None).fit(*sites)
    peers = {
        "SVC": lambda: svc.decision_function(cells),
        "random forest": lambda: forest.predict_proba(cells),
        "Gaussian process": lambda: [process.predict(part, return_std=True) for part in np.split(cells, 100)],
    }
    seconds = {name: timed(work, 1).seconds for name, work in peers.items()}
    fastest = min(seconds, key=seconds.get)
    note = "100 deposits. " + ", ".join(f"{name} {each:.2f} s" for name, each in seconds.items()) + "."
    yield Row("Posterior and uncertainty, 1M cells × 10 layers", ours, fastest, seconds[fastest], 10, note=note)


def weights() -> Iterator[Row]:
    if not (reference := reference_folder()):
        return
    import rasterio

    folder = reference / "prospectivity/cloncurry"
    path, deposits = folder / "evidence/Dist2Breccia.tif", features(folder / "IOCG_Deposits.shp")
    recipe = layer(path).recipe

    def read():
        with rasterio.open(path) as dataset:
            return dataset.read(1, masked=True)

    def prepare() -> None:
        nonlocal grid
        forget_stages()
        grid = lay_out((recipe.origin,), Ground(cell=100), deposits).grid

    def table():
        stack = build_stack((("Breccia", recipe),), grid, None)
        splitting = Splitting((Pattern(direction="ascending"),), Weighting(barren="neutral"), 1)
        return whole_training_set(stack, locate(deposits, stack, False)).weights(splitting)[0].table

    grid = None
    ours, theirs = timed(table, 7, prepare), pd.read_csv(folder / "expected/Dist2Breccia_CA.csv")
    agrees = np.allclose(ours.value.contrast, theirs["CONTRAST"])
    job, note = (
        "Weights of evidence, 3M cells, 642 classes",
        "Reading included; agreement is with Geoscience Australia.",
    )
    yield Row(job, ours, "rasterio reading the raster", timed(read, 7).seconds, 0.5, agrees=agrees, note=note)


def accuracy() -> Iterator[Row]:
    found, matched, seconds = {}, {}, 0.0
    for name, study in real_studies(reference_folder()).items():
        test = study.validation.edit(compare=True, repeats=3, seed=FRESH_FOLDS)
        timing = timed(lambda study=study, test=test: analyse(study.edit(validation=test)), 1)
        found[name] = {key: each["validated"] for key, each in timing.value.summary()["auc"].items()}
        matched[name] = {key: each["matched"] for key, each in timing.value.summary()["auc"].items()}
        seconds += timing.seconds
        yield Row(
            f"Validated AUC of five models: {name}",
            timing,
            note=f"{_listed(found[name])} Matched: {_listed(matched[name])}",
        )
    mean = pd.DataFrame(found).mean(axis=1).to_dict()
    mean_matched = pd.DataFrame(matched).mean(axis=1).to_dict()
    met = all(each["lssvm"] > each["random_forest"] for each in (mean, mean_matched))
    verdict = f"Matched: {_listed(mean_matched)} Above the forest's on both: {'met' if met else '**missed**'}."
    yield Row("Validated AUC of five models: mean", Timing(seconds), note=f"{_listed(mean)} {verdict}")


def paper() -> Iterator[Row]:
    if not (reference := reference_folder()):
        return
    carlin = real_studies(reference)["Carlin, 3 layers"].edit_at("validation.repeats", 3)
    for name, binary in (("binary layers", True), ("class values", False)):
        models = [Model(training="sites", binary=binary, buffer=5000, seed=seed) for seed in range(20)]
        timing = timed(
            lambda models=models: [analyse(carlin.edit(model=model)).summary()["auc"] for model in models], 1
        )
        draws = pd.json_normalize(timing.value).filter(regex="training_sites|validated")
        note = "; ".join(
            f"{key} {aucs.median():.3f} ({aucs.min():.3f} to {aucs.max():.3f})" for key, aucs in draws.items()
        )
        yield Row(f"Carlin trained as in the paper, {name}, 20 draws", timing, note=f"Median AUC and range: {note}.")


def _listed(aucs: dict[str, float]) -> str:
    return "; ".join(f"{key} {auc:.3f}" for key, auc in aucs.items()) + "."
