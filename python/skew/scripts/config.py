"""The settings under which a script compiles: config flags, environment variables and options."""

import importlib.util
import os
import sys
from typing import Any

import torch

from .. import compat
from ..observe import Json

# They decide what is logged or cached, or a case has them in a way of its own.
_IDLE = ("trace.", "debug", "verbose", "compile_threads", "capture_", "assume_static_by_default")
_SIMPLE = (bool, int, float, str)


def _variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith("TORCH")}


def _defaults_now(config: Any) -> Json:
    """What importing the config module would give under the present environment."""
    spec = importlib.util.spec_from_file_location(f"{config.__name__}_again", config.__file__)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return dict(module.get_config_copy())


def _differs(value: Any, default: Any) -> bool:
    """A copy of a function, a list or the like need not equal it."""
    if callable(value):
        return not callable(default)
    return isinstance(value, _SIMPLE) and value != default


class Settings:
    def __init__(self) -> None:
        self._variables = _variables()
        self._threads = os.environ.get("OMP_NUM_THREADS", "")
        self.defaults = {name: config.get_config_copy() for name, config in compat.CONFIGS.items()}

    def follow_environment(self) -> None:
        """Scripts set variables before they import torch, which the worker has imported before."""
        if (
            threads := os.environ.get("OMP_NUM_THREADS", "")
        ) != self._threads and threads.isdigit():
            self._threads = threads
            torch.set_num_threads(max(int(threads), 1))
        if self._variables == _variables():
            return
        self._variables = _variables()
        for name, config in compat.CONFIGS.items():
            for key, value in _defaults_now(config).items():
                default = self.defaults[name].get(key, value)
                if isinstance(value, _SIMPLE) and getattr(config, key) == default != value:
                    setattr(config, key, value)

    def describe(self, keywords: Json) -> Json:
        """All that differs from the defaults: as a case's options where it can be, else notes."""
        changed = {
            f"{name}.{key}": value
            for name, config in compat.CONFIGS.items()
            for key, value in config.get_config_copy().items()
            if _differs(value, self.defaults[name].get(key))
        }
        own = compat.mode_options(keywords.get("mode") or "default")
        for key, value in (own | (keywords.get("options") or {})).items():
            changed[f"inductor.{key.replace('-', '_')}"] = value
        options, notes = {}, []
        for name, value in changed.items():
            if name.partition(".")[2].startswith(_IDLE):
                continue
            if name.startswith("inductor.") and isinstance(value, _SIMPLE):
                options[name] = value
            else:
                notes.append(f"the setting {name}, which a case cannot hold")
        dynamic = keywords.get("dynamic")
        if dynamic is None and not compat.assumes_static_sizes():
            dynamic = True
        if torch.is_inference_mode_enabled():
            notes.append("inference_mode, which is no_grad in a case")
        return {
            "options": options,
            "notes": notes,
            "dims": "auto" if dynamic is None else "dynamic" if dynamic else "static",
            "grad": torch.is_grad_enabled(),
        }
