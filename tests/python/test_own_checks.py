import ast
from pathlib import Path

import pytest
import torch

from skew.scripts.own_checks import FORGIVE, Complaints, SoftenAsserts


def run(source, may_forgive=True):
    """The line of each complaint, and whether it stopped the script."""
    complaints = Complaints(Path("script.py"), lambda: may_forgive)
    complaints.soften_assert_close()
    tree = ast.fix_missing_locations(SoftenAsserts().visit(ast.parse(source)))
    try:
        exec(compile(tree, "script.py", "exec"), {FORGIVE: complaints.forgive, "torch": torch})
    except BaseException as error:
        complaints.add(error)
    return [(x["line"], x["stops"]) for x in complaints.all()]


@pytest.fixture(autouse=True)
def restore_assert_close(monkeypatch):
    monkeypatch.setattr(torch.testing, "assert_close", torch.testing.assert_close)


def test_the_script_goes_on_after_its_own_checks():
    source = "assert 0\nassert 1\ntorch.testing.assert_close(1, 2)\n1 / 0"
    assert run(source) == [(1, False), (3, False), (4, True)]


def test_a_check_stops_it_where_nothing_may_be_forgiven():
    assert run("assert 0\nassert 0", may_forgive=False) == [(1, True)]


def test_only_functions_that_drive_the_script_are_softened():
    source = "def main(): assert 0\ndef model(x): assert x\nmain()\nmodel(0)"
    assert run(source) == [(1, False), (2, True)]


def test_a_line_complains_once():
    assert run("for _ in range(3): assert 0") == [(1, False)]


def test_only_a_failing_exit_is_a_complaint():
    assert run("raise SystemExit(0)") == []
    assert run("raise SystemExit(3)") == [(1, True)]
