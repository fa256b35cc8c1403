"""The worker as it was before it set itself up for cases. A script starts from that."""

import gc
import warnings

import torch

from .. import compat


class Pristine:
    def __init__(self) -> None:
        self._threads = torch.get_num_threads()
        self._configs = [(config, config.get_config_copy()) for config in compat.CONFIGS.values()]
        self._filters = list(warnings.filters)
        self._threshold = gc.get_threshold()

    def restore(self) -> None:
        torch.set_num_threads(self._threads)
        for config, values in self._configs:
            for name, value in values.items():
                if isinstance(value, (bool, int, float, str)) and getattr(config, name) != value:
                    setattr(config, name, value)
        warnings.resetwarnings()
        warnings.filters.extend(self._filters)  # type: ignore[attr-defined]
        gc.set_threshold(*self._threshold)
