"""What skew may ask about a script's source; targets/script/source.h is the other half."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import edits, prelude, standalone

_ANSWERS: dict[str, Callable[..., object]] = {
    "edited": edits.edited,
    "prelude": prelude.prelude_of,
    "movable": standalone.movable,
    "runnable_alone": standalone.runnable_alone,
    "with_backend": standalone.with_backend,
}


def answer(what: str, **given: Any) -> object:
    if "script" in given:
        given["script"] = Path(os.fsdecode(bytes(given["script"])))
    return _ANSWERS[what](**given)
