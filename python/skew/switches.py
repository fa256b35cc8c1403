"""Turns single passes, lowerings and decompositions off, where PyTorch asks its own bisector."""

import re
from collections.abc import Callable

from .compat import inductor


def _tidied(subsystem: str, description: str) -> str:
    """All uses of an operator are one switch."""
    if overload := re.search(r"op='(.*?)', overload='(.*?)'", description):
        return ".".join(overload.groups()).removesuffix(".default")
    return (
        re.sub(r"(_default)?(_\d+)?$", "", description) if subsystem == "lowerings" else description
    )


def switch_off(switches: list[str], log: str) -> None:
    """A switch is `subsystem:name` or `subsystem:*`. Each that is asked about is added to `log`."""

    def is_off(_: str, subsystem: str, describe: Callable[[], str] | None = None) -> bool:
        if describe is None:
            return False
        switch = f"{subsystem}:{_tidied(subsystem, describe())}"
        with open(log, "a", encoding="utf-8") as file:
            print(switch, file=file)
        return switch in switches or f"{subsystem}:*" in switches

    inductor.replace_bisector(is_off)
