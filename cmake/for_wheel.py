"""Answers the questions of SkewWheel.cmake, each with a CMake list."""

import asyncio
import importlib
import importlib.metadata
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any

HEADERS = ["cli11", "nlohmann_json"]


def torch() -> list[object]:
    spec: Any = importlib.util.find_spec("torch")
    return [importlib.metadata.version("torch"), Path(spec.origin).parent]


def yaml() -> list[object]:
    return [x for x in (Path(folder, "cmeel.prefix") for folder in sys.path) if x.is_dir()]


def headers() -> list[object]:
    rattler: Any = importlib.import_module("rattler")
    prefix = Path("headers").absolute()

    async def fetch() -> None:
        records = await rattler.solve(["conda-forge"], HEADERS)
        # Their dependencies are for running programs, and would hide the machine's own libraries.
        wanted = [x for x in records if x.name.normalized in HEADERS]
        await rattler.install(wanted, target_prefix=prefix, show_progress=False)

    asyncio.run(fetch())
    return [prefix]


if __name__ == "__main__":
    answer = {"torch": torch, "yaml": yaml, "headers": headers}[sys.argv[1]]()
    print(*answer, sep=";", end="", flush=True)
    os._exit(0)  # rattler's threads sometimes crash while Python shuts down.
