import os
from pathlib import Path

from skew.scripts.forks import fork, wait_for


def test_a_copy_leaves_no_mark_of_openmp():
    def mark_of(process):
        return Path(f"/dev/shm/__KMP_REGISTERED_LIB_{process}_{os.getuid()}")

    child = fork(lambda: mark_of(os.getpid()).touch())
    assert wait_for(child) == 0
    assert not mark_of(child).exists()
