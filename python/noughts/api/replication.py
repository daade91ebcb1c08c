"""The replication report."""

from pathlib import Path

from noughts.base.checks import flag
from noughts.base.paths import PathLike
from noughts.reporting.quarto import page_file


def replication(out: PathLike, *, quick: bool = False) -> Path:
    """Train every learner of the five articles, check their claims, and write one web page.

    It takes several minutes. `quick` cuts every training short, to check that the page builds.
    """
    from noughts.reporting.replication import page

    file, effort = page_file(out), page.QUICK if flag(quick, "quick") else page.FULL
    return page.write_page(page.measure(effort), effort, file)
