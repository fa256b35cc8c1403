import runpy

import pytest

from skew.cases.branches import Branches, claim_tool, count_branches, monitoring

pytestmark = pytest.mark.skipif(monitoring is None, reason="it takes Python 3.12")

SOURCE = """
def sign(x):
    if x < 0:
        return -1
    return 1
"""


@pytest.fixture
def watched(tmp_path):
    (tmp_path / "watched.py").write_text(SOURCE)
    sign, noted = runpy.run_path(str(tmp_path / "watched.py"))["sign"], []
    branches = Branches((str(tmp_path),), lambda *branch: noted.append(branch), patience=3)
    branches.start(tool := claim_tool())
    yield sign, noted, branches
    monitoring.set_events(tool, 0)
    monitoring.free_tool_id(tool)


def test_each_way_is_noted_once_and_other_files_not_at_all(watched, tmp_path):
    sign, noted, branches = watched
    for x in (1, 2, -1, -2):
        sign(x)
    branches.wake()
    for x in (1, -1):
        sign(x)
    assert len(noted) == len(set(noted)) == count_branches(tmp_path / "watched.py") == 2


def test_a_place_that_keeps_going_one_way_sleeps_until_it_is_woken(watched):
    sign, noted, branches = watched
    for x in (1, 2, 3, 4, -1):
        sign(x)
    assert len(noted) == 1
    branches.wake()
    sign(-1)
    assert len(noted) == 2
