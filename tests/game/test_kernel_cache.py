"""The cache of compiled kernels, in a copy of the package."""

import os
import shutil
import sys

import pytest

import noughts as nt

WINNER = "import noughts as nt; print(nt.Game().winner('XXX/OO./...'))"


@pytest.fixture
def package(root, tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", "bundled")
    return shutil.copytree(root / "python" / "noughts", tmp_path / "noughts", ignore=ignored)


@pytest.fixture
def python(run, package):
    def python(*words, **environment):
        settings = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
        settings |= {"PYTHONPATH": str(package.parent), **environment}
        return run(sys.executable, *words, env=settings, cwd=package.parent).stdout.strip()

    return python


def test_an_edit_reaches_kernels_in_other_files_and_damage_is_mended(package, python):
    assert python("-c", WINNER) == "1"
    cached = sorted(package.rglob("*.nbc"))
    for file, damage in zip(cached, (b"", b"garbage" * 999), strict=True):
        file.write_bytes(file.read_bytes()[:3000] + damage)
    assert python("-c", WINNER) == "1"
    mended = [file.stat().st_mtime_ns for file in cached]
    assert python("-c", WINNER) == "1"
    assert [file.stat().st_mtime_ns for file in cached] == mended

    moves = package / "game" / "moves.py"
    moves.write_text(moves.read_text().replace("X + (turn ^ rules", "2 - (turn ^ rules"))

    assert python("-c", WINNER) == "2"
    assert not any(file.exists() for file in cached)


def test_a_kernel_on_disk_loads_without_what_compiling_needs(run):
    code = f"import sys; {WINNER}; print('numba.np.linalg' in sys.modules)"
    nt.Game().winner("XXX/OO./...")

    assert run(sys.executable, "-c", code).stdout.split() == ["1", "False"]


def test_it_runs_with_nowhere_to_write(package, python):
    # A file in each cache folder's place stops even the superuser.
    for folder in {file.parent for file in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    nowhere = str(package / "__init__.py")

    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], nowhere)
    assert python("-c", WINNER, **places) == "1"
    assert not list(package.parent.rglob("*.nbc"))


def test_copies_share_the_folder_that_the_user_chose(package, python, tmp_path):
    chosen = tmp_path / "chosen"
    other = shutil.copytree(package, tmp_path / "other" / "noughts").parent
    assert python("-c", WINNER, NUMBA_CACHE_DIR=str(chosen)) == "1"
    written = {file: file.stat().st_mtime_ns for file in chosen.rglob("*.nbc")}
    from_other = f"import sys; sys.path.insert(0, {str(other)!r}); {WINNER}"

    assert python("-c", from_other, NUMBA_CACHE_DIR=str(chosen)) == "1"
    assert {file: file.stat().st_mtime_ns for file in chosen.rglob("*.nbc")} == written != {}
