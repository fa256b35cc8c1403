"""The pytest plugin. Without --skew it does nothing, and imports no PyTorch."""

import importlib.abc
import importlib.machinery
import importlib.util
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .program import InstallationError, launch

if TYPE_CHECKING:
    from .live.watch import Sighting, Watch

_MARKER = "no_skew"
_MOST_LISTED = 10


class _AfterImport(importlib.abc.MetaPathFinder):
    """A conftest.py may set variables before it imports PyTorch, and compile right after."""

    def __init__(self, module: str, then: Callable[[], None]) -> None:
        self._module, self._then = module, then

    def find_spec(self, name: str, *_: Any, **__: Any) -> importlib.machinery.ModuleSpec | None:
        if name != self._module:
            return None
        sys.meta_path.remove(self)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            sys.meta_path.insert(0, self)
        execute = spec.loader.exec_module

        def execute_and_go_on(module: Any) -> None:
            del spec.loader.exec_module
            execute(module)
            self._then()

        spec.loader.exec_module = execute_and_go_on
        return spec  # type: ignore[no-any-return]


def _gap_in(sighting: "Sighting") -> list[str]:
    """Why a call that fails no test was still not shown to agree."""
    result = sighting.result
    if result.error is not None and result.severity:
        return [f"a call that raises only when compiled ({result.verdict}): the test sees that"]
    if result.severity and not _differs(sighting):
        is_slight = result.severity == "low"
        why = "PyTorch does not promise them" if is_slight else "the test makes no backward pass"
        return [f"{'strides' if is_slight else 'gradients'} that differ: {why}", *result.unchecked]
    return result.unchecked


def _differs(sighting: "Sighting") -> bool:
    result = sighting.result
    is_of_backward = result.verdict in ("gradient", "compile-error", "spurious-error", "crash")
    return (
        result.severity in ("medium", "high")
        and result.error is None
        and not (is_of_backward and sighting.presumed)
    )


class Plugin:
    def __init__(self, reduce_to: Path | None) -> None:
        self._reduce_to = reduce_to
        self._watch: Watch | None = None
        self._paused: str | None | bool = "they are made outside any test"
        self._totals: Counter[str] = Counter()
        self._tests: set[str] = set()
        self._gaps: defaultdict[str, list[str]] = defaultdict(list)
        if "torch" in sys.modules:
            self._start()
        else:
            sys.meta_path.insert(0, _AfterImport("torch", self._start))

    def _start(self) -> None:
        from .live.watch import Watch

        self._watch = Watch(self._reduce_to is not None)
        self._pause(self._paused)

    def _pause(self, why: str | None | bool) -> None:
        self._paused = why
        if self._watch:
            self._watch.paused = why

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        outside = self._paused
        self._pause(None if item.get_closest_marker(_MARKER) else False)
        yield
        self._pause(outside)

    def _reduced(self, sighting: "Sighting", item: pytest.Item) -> str:
        from .live.bundle import spare_folder

        if self._reduce_to is None or sighting.bundle is None:
            return ""
        name = re.sub(r"[^\w.-]+", "_", item.nodeid)[-100:].strip("_.")
        try:
            folder = sighting.bundle.reduce(spare_folder(str(self._reduce_to / name)), None, None)
        except ValueError as error:
            return f"\nIt was not reduced: {error}"
        facts = sighting.bundle.facts_in(folder)
        return f"\nReduced to {facts['title']}, at {facts['source']}: {folder}"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        sightings, gaps = self._watch.take() if self._watch else ([], [])
        differing = list(filter(_differs, sightings))
        agreed = sum(bool(x.result) for x in sightings)
        gaps += [gap for x in sightings if not _differs(x) for gap in _gap_in(x)]
        # It travels with the report, so pytest-xdist brings it home.
        report.skew = {
            "agreed": agreed,
            "differed": len(differing),
            "not shown to agree": len(sightings) - agreed - len(differing),
            "opted out": int(report.when == "call" and self._paused is None),
            "gaps": list(dict.fromkeys(gaps)),
        }
        raising = [x for x in sightings if x.result.severity and x.result.error and report.failed]
        if not (failing := differing or raising):
            return
        first = failing[0]
        text = (
            f"skew: compiled and eager differ in {len(failing)} of {len(sightings)} calls.\n"
            f"The first is made at {first.line}:\n{first.result.explanation}"
        ) + self._reduced(first, item)
        if report.passed and not hasattr(report, "wasxfail"):
            report.outcome, report.longrepr = "failed", text
        else:
            report.sections.append(("skew", text))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        counts = dict(getattr(report, "skew", {}))
        for gap in counts.pop("gaps", []):
            self._gaps[gap].append(report.nodeid)
        self._totals.update(counts)
        if any(count for name, count in counts.items() if name != "opted out"):
            self._tests.add(report.nodeid)

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        opted_out = self._totals.pop("opted out", 0)
        terminalreporter.section("skew")
        terminalreporter.line(
            f"{self._totals.total()} compiled calls in {len(self._tests)} tests: "
            + ", ".join(f"{count} {name}" for name, count in self._totals.items())
            + (f"; {opted_out} tests opted out" if opted_out else "")
        )
        gaps = sorted(self._gaps.items(), key=lambda gap: -len(gap[1]))
        shown = gaps if config.get_verbosity() > 0 else gaps[:_MOST_LISTED]
        for gap, tests in shown:
            more = f" and {len(tests) - 1} more" if len(tests) > 1 else ""
            terminalreporter.line(f"unchecked: {gap} ({tests[0]}{more})")
        if len(shown) < len(gaps):
            terminalreporter.line(f"-v lists {len(gaps) - len(shown)} more")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("skew")
    group.addoption("--skew", action="store_true", help="hold every compiled call to eager PyTorch")
    group.addoption(
        "--skew-reduce",
        action="store_true",
        help="as --skew, and reduce each test's first failing call to a finding",
    )
    group.addoption(
        "--skew-out",
        default="skew-out",
        metavar="DIR",
        help="where the findings go (default: skew-out)",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _activate(early_config, early_config.known_args_namespace)


def _activate(config: pytest.Config, options: Any) -> None:
    is_wanted = options.skew or options.skew_reduce
    if not is_wanted or config.pluginmanager.has_plugin("skew-checks"):
        return
    try:
        launch()
    except InstallationError as error:
        raise pytest.UsageError(f"skew: {error}") from None
    reduce_to = Path(options.skew_out).absolute() if options.skew_reduce else None
    config.pluginmanager.register(Plugin(reduce_to), "skew-checks")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_MARKER}: --skew leaves this test's calls alone")
    _activate(config, config.option)
