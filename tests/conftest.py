"""Shared fixtures, and the switch that turns a missing tool from a skip into a failure."""

import gc
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import noughts as nt

ROOT = Path(__file__).parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def find_browser():
    return next(filter(None, map(shutil.which, (*BROWSERS, MAC_CHROME))), None)


NEEDS = {
    "r": lambda: shutil.which("Rscript") and importlib.util.find_spec("rpy2"),
    "quarto": lambda: shutil.which("quarto"),
    "torch": lambda: importlib.util.find_spec("torch"),
    "browser": find_browser,
    "compilers": lambda: all(map(shutil.which, ("java", "javac", "gcc", "node"))),
    "posix": lambda: os.name == "posix",
    "shared": lambda: (ROOT.parent / "shared" / "input" / "public").is_dir(),
}


def pytest_collection_modifyitems(items):
    """Begin with the files that need R or Quarto, so that no core waits for one at the end."""
    slow = {
        item.path
        for item in items
        if item.get_closest_marker("r") or item.get_closest_marker("quarto")
    }
    items.sort(key=lambda item: item.path not in slow)


def pytest_runtest_setup(item):
    for need, present in NEEDS.items():
        if need == "r" and "README" in item.name and shutil.which("Rscript"):
            continue  # its R example needs no rpy2, which the oldest environment lacks
        if item.get_closest_marker(need) and not present():
            # Other people's data are not in the repository, so a fork's CI does not have them.
            required = os.environ.get("CI") and need != "shared"
            (pytest.fail if required else pytest.skip)(f"needs {need}")


@pytest.fixture(scope="module", autouse=True)
def _older_objects_set_aside():
    """Each examination searches the heap for generators, and TensorFlow's objects fill it."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def unfinished():
    """The 4,520 unfinished 3x3 positions."""
    boards = nt.Game().positions()
    return boards[nt.Game().winner(boards) == -1]


@pytest.fixture(scope="session")
def rules():
    """The agents `Lowest` and `Lines`, which the benchmarks use too."""
    return runpy.run_path(str(ROOT / "tests" / "benchmarks" / "rule_agents.py"))


@pytest.fixture(scope="session")
def bundled():
    return nt.agent("aggressive").evaluator


@pytest.fixture(scope="session")
def run():
    """Run a program under a time-out, and check its exit status."""

    def run(*command, status=0, timeout=300, **options):
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options
        )
        assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    return run


@pytest.fixture(scope="session")
def command(run):
    """Run the real command line in its own process."""
    return lambda *words, **options: run(sys.executable, "-m", "noughts", *words, **options)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=find_browser())
        yield chromium
        chromium.close()
