"""Opening a large saved project in a window that has never seen its data."""

import time

from benchmarks.harness import Row, Timing
from benchmarks.shared import scratch, synthetic_csv


def _opened(method, study, size, shows_data):
    from algorithms.cache import forget_stages
    from benchmarks.window_timing import GAP_SECONDS, new_user, time_and_gap
    from desktop_app.project import save_project

    path, moments = scratch() / "large.footwall", []
    save_project({method: study}, path)
    forget_stages()
    user = new_user()
    bench = user.window.pages[method].workbench

    def open_and_wait():
        start = time.perf_counter()
        user.window.open_paths([path])
        for reached in (lambda: shows_data(bench) or bench.result, lambda: bench.result):
            user.wait_until(reached)
            moments.append(time.perf_counter() - start)

    whole, gap = time_and_gap(user, open_and_wait)
    note = f"First result after {moments[1]:.1f} s, and all after {whole.seconds:.1f} s."
    yield Row(f"Open a project, {size}: data on screen", Timing(moments[0]), at_most=1, note=note)
    yield Row(f"Open a project, {size}: longest gap", gap, at_most=GAP_SECONDS)
    user.leave()


def _shows_rows(bench):
    return bench.first_rows.isVisible()


def open_discriminant():
    from algorithms.discriminant import Study
    from algorithms.tables import TableSource

    study = Study(table=TableSource.of(synthetic_csv(100_000)), class_column="rock")
    yield from _opened("discriminant", study, "discriminant, 100,000 × 52", _shows_rows)


def open_prospectivity():
    from benchmarks.prospectivity.inputs import synthetic

    def shows_a_layer(bench):
        return bench.evidence_view.isVisible() and bench.evidence_view.shown

    yield from _opened("prospectivity", synthetic(1000), "prospectivity, 10 layers of 1M cells", shows_a_layer)


def open_causal():
    from algorithms.causal import Study
    from algorithms.tables import TableSource
    from benchmarks.causal.synthetic import register

    study = Study(table=TableSource.of(register(100_000, 50)), outcome="harm")
    yield from _opened("causal", study, "causal, 100,000 × 50", _shows_rows)


JOBS = {job.__name__: job for job in (open_discriminant, open_prospectivity, open_causal)}
