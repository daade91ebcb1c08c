"""Check the articles' claims, and write reports/_output/replication.html."""

import argparse
from pathlib import Path

from noughts import NoughtsError
from noughts.api.replication import replication

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="cut every training short")
parser.add_argument("--out", type=Path, default=Path("reports/_output/replication.html"))
options = parser.parse_args()
try:
    print("Wrote", replication(options.out, quick=options.quick))
except NoughtsError as error:
    parser.exit(2, f"{error}\n")
