import pytest

from tests.algorithms.prospectivity.district import District


@pytest.fixture
def district(tmp_path):
    return District(tmp_path)


@pytest.fixture
def bench(user, district):
    user.switch_to("prospectivity")
    user.window.workspace.edit("prospectivity", "Open", district.study())
    user.settle()
    return user.bench
