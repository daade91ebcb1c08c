"""Both packages, installed outside the checkout, train, evaluate and render."""

import os
import sys
import zipfile

import pytest

pytestmark = [pytest.mark.r, pytest.mark.quarto]

PYTHON_JOB = """
import noughts as nt, os
assert nt.__file__.startswith(os.getcwd())
net = nt.train_evaluator(nt.simulate(100, seed=1), epochs=1, seed=1)
print(nt.run_r("job.R", variables={"model": net})["rates"]["method"][0])
nt.report("out.html", agents="aggressive")
"""


@pytest.fixture
def outside(tmp_path):
    return {
        "cwd": tmp_path,
        "env": os.environ
        | {
            "PYTHONPATH": str(tmp_path / "site"),
            "R_LIBS": str(tmp_path),
            "RETICULATE_PYTHON": sys.executable,
        },
        "timeout": 600,
    }


def test_the_wheel(run, root, outside, tmp_path):
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path, root)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert not [name for name in wheel.namelist() if "_output" in name or "pycache" in name]
    (tmp_path / "job.R").write_text("library(noughts); rates <- nt_evaluate(model)")

    assert run(sys.executable, "-c", PYTHON_JOB, **outside).stdout == "exact\n"
    assert "Play the agents" in (tmp_path / "out.html").read_text()


def test_the_r_package_from_a_git_url(run, root, outside, tmp_path):
    install = "remotes::install_git(commandArgs(TRUE), 'r', dependencies = FALSE, git = 'external')"
    job = """
    library(noughts)
    stopifnot(startsWith(system.file(package = "noughts"), getwd()))
    nt_report_workflow("out.html")
    """
    run("Rscript", "-e", install, root.as_uri(), **outside)
    run("Rscript", "-e", job, **outside)

    page = (tmp_path / "out.html").read_text()
    assert "A random X wins 58.5%" in page
    assert page.count("data:image/png") >= 6
