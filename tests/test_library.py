"""What a program that imports the library can count on."""

import doctest
import importlib
import inspect
import os
import subprocess
import sys

import pytest

PACKAGES = ("discriminant", "prospectivity", "causal", "tables", "io.networks")


def exports(package):
    module = importlib.import_module(f"algorithms.{package}")
    return [each for name in module.__all__ if callable(each := getattr(module, name))]


@pytest.mark.parametrize("package", PACKAGES)
def test_every_export_is_documented_and_its_examples_run(package):
    runner = doctest.DocTestRunner()
    for each in exports(package):
        assert each.__doc__, each
        if not inspect.isclass(each):
            assert all(
                f"\n{name} :" in f"\n{inspect.getdoc(each)}" or f"**{name}" in each.__doc__
                for name in inspect.signature(each).parameters
            ), each
        runner.run(doctest.DocTestParser().get_doctest(inspect.getdoc(each), {}, each.__name__, None, 0))
    assert not runner.failures


def test_importing_the_library_leaves_the_callers_environment_alone(tmp_path):
    check = (
        "import os; before = dict(os.environ); import algorithms.prospectivity, algorithms.causal.structure.kernels;"
    )
    check += "print([os.environ.get(name) == before.get(name) for name in ('PROJ_DATA', 'NUMBA_CACHE_DIR')])"
    environment = {**os.environ, "PROJ_DATA": str(tmp_path)}
    del environment["NUMBA_CACHE_DIR"]
    ran = subprocess.run([sys.executable, "-c", check], env=environment, capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == "[True, True]"
