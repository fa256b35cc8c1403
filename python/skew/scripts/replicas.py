"""Copies of a script at one of its calls, for a process that has touched a GPU and cannot fork.

A helper is forked before the script starts. For each request it forks again and runs the script up
to that call, where the copy takes over the tensors and the random state that the original has.
"""

import multiprocessing
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from ..observe import Json, bytes_of
from .call import Call, gpu_random_states
from .forks import fork, wait_for


@dataclass(frozen=True)
class Errand:
    call: int  # Counts the calls that are checked.
    request: Json
    state: Path

    def restore(self, call: Call) -> bool:
        """Whether the script has come to the same call as its original."""
        storages, cpu_state, gpu_states = pickle.loads(self.state.read_bytes())
        own = {name: x.untyped_storage() for name, x in call.inputs.items()}
        if {n: x.nbytes() for n, x in own.items()} != {n: len(x) for n, x in storages.items()}:
            return False
        for name, content in storages.items():
            if content:
                source = torch.frombuffer(bytearray(content), dtype=torch.uint8)
                own[name].copy_(source.untyped_storage())
        torch.set_rng_state(cpu_state)
        torch.cuda.set_rng_state_all(gpu_states)
        return True


class Replicas:
    def __init__(self, run: Callable[[Errand], int], folder: Path) -> None:
        self._state = folder / "state"
        self._call = 0
        self._helper, errands = multiprocessing.Pipe()

        def serve() -> None:
            while True:
                errand = errands.recv()
                errands.send(wait_for(fork(lambda: run(errand))))  # noqa: B023

        fork(serve)

    def halt_at(self, number: int, call: Call) -> None:
        """From now on, copies start from this call as it is now."""
        self._call = number
        storages = {name: bytes_of(x.untyped_storage()) for name, x in call.inputs.items()}
        self._state.write_bytes(
            pickle.dumps((storages, torch.get_rng_state(), gpu_random_states()))
        )

    def answer(self, request: Json) -> int:
        """The exit code of a copy that was to reply to the request."""
        self._helper.send(Errand(self._call, request, self._state))
        return int(self._helper.recv())
