"""Keeps an edited script from harming files, since an edit can change a path or a command.

It may make new files. It may replace, remove or start only what the unedited script did, or what
it has made itself. A ledger file lists those from run to run.
"""

import functools
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from .forks import leave
from .omissions import STARTS, command_line, is_for_the_compiler

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
# Each audit event, with how many of its first details are paths that it changes.
_CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod"), 1),
    **dict.fromkeys(("shutil.rmtree", "open", "skew.write"), 1),
    **dict.fromkeys(("os.rename", "shutil.move"), 2),
}


def announce_write(file: Any) -> None:
    """For one that PyTorch makes from C++, where no audit event is raised."""
    sys.audit("skew.write", file)


class Guard:
    def __init__(self, ledger: Path, is_edited: bool, scratch: Path) -> None:
        self._ledger = ledger.open("a+", buffering=1)
        self._ledger.seek(0)
        self._allowed = set(map(json.loads, self._ledger))
        self._is_edited, self._scratch = is_edited, scratch
        tempfile.tempdir = str(scratch)
        sys.addaudithook(self._on_event)
        save = torch.save

        @functools.wraps(save)
        def guarded(obj: Any, f: Any, *args: Any, **kwargs: Any) -> None:
            announce_write(f)
            save(obj, f, *args, **kwargs)

        torch.save = guarded

    def _allow(self, what: str, is_harmless: bool) -> None:
        if what in self._allowed:
            return
        if self._is_edited and not is_harmless:
            leave(1)  # An exception could be caught, and the script then pass for a harmless one.
        self._allowed.add(what)
        print(json.dumps(what), file=self._ledger)

    def _change(self, name: Any) -> None:
        if isinstance(name, (str, bytes, os.PathLike)):
            path = Path(os.path.realpath(os.fsdecode(name)))
            if not path.is_relative_to(self._scratch) and not path.is_char_device():
                self._allow(str(path), not path.exists())

    def _on_event(self, event: str, details: Any) -> None:
        if event not in _CHANGES and event not in STARTS:
            return
        if (event == "open" and not details[2] & _WRITING) or is_for_the_compiler(sys._getframe()):
            return
        if event in STARTS:
            self._allow(command_line(details), False)
        elif event == "os.mkdir" and os.path.exists(details[0]):
            return
        # rmtree, which has been let in, names each file from its folder's descriptor.
        elif event not in ("os.remove", "os.rmdir") or details[1] in (None, -1):
            for name in details[: _CHANGES[event]]:
                self._change(name)
