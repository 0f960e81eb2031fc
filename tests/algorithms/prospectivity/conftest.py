import pytest

from tests.algorithms.prospectivity.district import District


@pytest.fixture
def district(tmp_path):
    return District(tmp_path)
