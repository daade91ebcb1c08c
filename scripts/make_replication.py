"""Check the articles' claims, and write reports/_output/replication.html."""

import argparse
from pathlib import Path

from noughts import NoughtsError
from noughts.reporting import quarto, sources

REPORTS = Path(__file__).resolve().parents[1] / "reports"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="cut every training short")
parser.add_argument("--out", type=Path, default=REPORTS / "_output" / "replication.html")
options = parser.parse_args()
source = sources.standalone(REPORTS / "replication.qmd")
source = sources.with_parameter(source, "quick", options.quick)
try:
    print("Wrote", quarto.render_source(source, quarto.document_file(options.out), REPORTS))
except NoughtsError as error:
    parser.exit(2, f"{error}\n")
