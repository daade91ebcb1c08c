"""Both packages install whole, also from a clone without links, for a Python without noughts."""

import os
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

pytestmark = [pytest.mark.r, pytest.mark.quarto]

PYTHON_JOB = """
import noughts as nt, os
assert nt.__file__.startswith(os.getcwd())
net = nt.train_evaluator(nt.simulate(100, seed=1), epochs=1, seed=1)
print(nt.run_r("job.R", variables={"model": net})["rates"]["method"][0])
nt.report("out.html", agents="aggressive")
"""


NO_LINKS = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.symlinks", "GIT_CONFIG_VALUE_0": "0"}
FROM_GIT = "remotes::install_git(commandArgs(TRUE), 'r', dependencies = FALSE, git = 'external')"


@pytest.fixture
def python(run, tmp_path):
    """A Python with this one's libraries but not its noughts, which a .pth file brings in."""
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    site = next((tmp_path / "venv").glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return tmp_path / "venv" / "bin" / "python"


@pytest.fixture
def outside(run, python, tmp_path):
    changes = {"PYTHONPATH": "", "R_LIBS": str(tmp_path), "RETICULATE_PYTHON": str(python)}
    options = {"cwd": tmp_path, "env": os.environ | changes, "timeout": 600}
    run(python, "-c", "import noughts", status=1, **options)
    return options


@pytest.fixture(scope="module")
def unlinked(run, root, tmp_path_factory):
    """The last commit, as Git checks it out on Windows."""
    clone = tmp_path_factory.mktemp("unlinked")
    run("git", "clone", "--quiet", root, clone, env=os.environ | NO_LINKS)
    assert (clone / "r" / "inst" / "python" / "noughts").is_file()
    return clone


def engine_files(folder):
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    return {name for name in names if "__pycache__" not in name} - {"COPIED"}


def test_the_wheel_from_a_clone_without_links(run, unlinked, python, outside, tmp_path):
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path, unlinked)
    run("uv", "pip", "install", "--no-deps", "--python", python, next(tmp_path.glob("*.whl")))
    (tmp_path / "job.R").write_text("library(noughts); rates <- nt_evaluate(model)")

    assert run(python, "-c", PYTHON_JOB, **outside).stdout == "exact\n"
    assert "Play the agents" in (tmp_path / "out.html").read_text()


def test_an_editable_clone_without_links_has_its_network(run, unlinked, python, outside):
    run("uv", "pip", "install", "--no-deps", "--python", python, "--editable", unlinked)
    job = "from noughts.base.paths import BUNDLED; print(BUNDLED / 'data' / 'evaluator.noughts')"

    assert Path(run(python, "-c", job, **outside).stdout.strip()).is_file()


def test_the_r_package_from_a_git_url_without_links(run, root, outside, tmp_path):
    job = """
    library(noughts)
    stopifnot(startsWith(system.file(package = "noughts"), getwd()))
    nt_report_workflow("out.html")
    """
    run("Rscript", "-e", FROM_GIT, root.as_uri(), **outside | {"env": outside["env"] | NO_LINKS})
    run("Rscript", "-e", job, **outside)

    page = (tmp_path / "out.html").read_text()
    assert "A random X wins 58.5%" in page
    assert page.count("data:image/png") >= 6


def test_every_way_to_install_carries_the_same_engine(run, root, unlinked, outside, tmp_path):
    run("uv", "build", "--wheel", "--out-dir", tmp_path, unlinked)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "wheel")
    expected = engine_files(tmp_path / "wheel" / "noughts")
    local = "remotes::install_local(commandArgs(TRUE), dependencies = FALSE, force = TRUE, {})"
    run("git", "clone", "--quiet", root, tmp_path / "linked")
    # With no Python, the vignette shows its code without running it. R CMD check runs it.
    outside["env"] |= {"RETICULATE_PYTHON": str(tmp_path / "absent")}
    found_vignette = "; stopifnot(inherits(vignette('noughts'), 'vignette'))"
    documented = local.format("build_vignettes = TRUE") + found_vignette
    quick = "--no-docs", "--no-byte-compile", "--no-test-load"  # none bears on the engine's files
    in_place = local.format(f"subdir = 'r', build = FALSE, INSTALL_opts = c{quick}")

    assert {"bundled/data/network.noughts", "bundled/r/R/caller.R"} <= expected
    for command in (
        ("Rscript", "-e", documented, tmp_path / "linked" / "r"),
        ("Rscript", "-e", in_place, unlinked),
        ("R", "CMD", "INSTALL", *quick, unlinked / "r"),
    ):
        run("rm", "-rf", tmp_path / "noughts")
        run(*command, **outside)
        found = engine_files(tmp_path / "noughts" / "python" / "noughts")
        assert found == expected
    assert run("git", "-C", unlinked, "status", "-s", env=os.environ | NO_LINKS).stdout == ""


def test_the_r_folder_alone_and_without_links_stops_with_advice(run, unlinked, outside, tmp_path):
    install = "remotes::install_local(commandArgs(TRUE), dependencies = FALSE, force = TRUE)"
    strict = f"withCallingHandlers({install}, warning = stop)"  # R only warns of a failed install
    done = run("Rscript", "-e", strict, unlinked / "r", status=1, **outside)

    assert 'install_local(".", subdir = "r", build = FALSE)' in done.stdout + done.stderr
    assert not (tmp_path / "noughts").exists()
