import ctypes
import os
import shutil

import pytest
import torch

from skew.scripts.forks import fork, wait_for
from skew.scripts.guard import Guard


def run(tmp_path, work, is_edited):
    def guarded():
        Guard(tmp_path / "ledger", is_edited, tmp_path / "scratch")
        work()

    return wait_for(fork(guarded))


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: file.write_text(""),
        lambda file: torch.save(1, file),
        os.remove,
        lambda file: shutil.rmtree(file.parent),
        lambda file: file.rename(file.with_name("other")),
        lambda file: os.system(f"rm '{file}'"),
    ],
)
def test_an_edited_script_may_do_only_what_the_original_did(tmp_path, harm):
    file = tmp_path / "folder" / "file"
    for is_edited, code in ((True, 1), (False, 0), (True, 0)):
        file.parent.mkdir(exist_ok=True)
        file.write_text("kept")
        assert run(tmp_path, lambda: harm(file), is_edited) == code
        assert code == 0 or file.read_text() == "kept"


def test_an_edited_script_may_make_files_and_replace_those(tmp_path):
    for _ in range(2):
        assert run(tmp_path, lambda: (tmp_path / "new").write_text("made"), True) == 0


def test_a_copy_of_an_edited_script_is_no_harm(tmp_path):
    def leave_mark():
        ctypes.CDLL(None).creat(
            b"/dev/shm/__KMP_REGISTERED_LIB_%d_%d" % (os.getpid(), os.getuid()), 0o600
        )

    assert run(tmp_path, lambda: wait_for(fork(leave_mark)), is_edited=True) == 0
