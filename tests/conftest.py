import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
# As the program does, before NumPy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# One home for the whole run keeps compiled kernels; nothing is written to the user's own folders.
_home = tempfile.TemporaryDirectory(prefix="footwall-tests-", ignore_cleanup_errors=True)
os.environ["FOOTWALL_HOME"] = _home.name
os.environ["NUMBA_CACHE_DIR"] = str(Path(_home.name, "compiled"))

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data and of outside programs' results."""
    folder = os.environ.get("FOOTWALL_REFERENCE_DATA")
    if not folder:
        pytest.skip("FOOTWALL_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def qapp():
    from desktop_app.application import application

    return application()


@pytest.fixture
def user(qapp, qtbot, tmp_path, monkeypatch):
    """A fresh main window and a hand to work it. An exception in any slot fails the test."""
    from tests.driving import User

    monkeypatch.setenv("FOOTWALL_HOME", str(tmp_path / "home"))
    user = User()
    yield user
    user.leave()
    gc.collect()


@pytest.fixture
def footwall(capsys):
    """Run the command line in this process; returns its exit code, output and error output."""
    from desktop_app.main import main

    def run(*arguments):
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
            code = 0
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def cases():
    """The folder of small synthetic inputs."""
    return Path(__file__).parent / "cases"
