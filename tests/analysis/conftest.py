import runpy

import pytest


@pytest.fixture(scope="session")
def rules(root):
    """The agents `Lowest` and `Lines`, which the benchmarks use too."""
    return runpy.run_path(str(root / "tests" / "benchmarks" / "rule_agents.py"))
