"""What conda-forge's Inductor needs before it probes the processor. Elsewhere it does nothing."""

import ctypes
import os
import sys
import tempfile
from typing import Any


def load_sleef() -> None:
    """conda-forge's Inductor vectorises only with Sleef loaded, here and in its probe."""
    library = os.path.join(sys.base_prefix, "lib", "libsleef.so")
    if os.path.exists(library):
        ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        os.environ["LD_PRELOAD"] = f"{library} {os.environ.get('LD_PRELOAD', '')}"


def allow_vector_code() -> Any:
    """The result holds a private cache, since other programs must not reuse the probe."""
    load_sleef()
    folder = tempfile.TemporaryDirectory()
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = folder.name
    return folder
