"""Remake the data sets and the trained evaluator in data/."""

import argparse
from pathlib import Path

import noughts as nt
from noughts.api.datasets import dataset
from noughts.base.paths import atomic
from noughts.learning.datasets import DATASETS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "data")
folder = parser.parse_args().out

for name in DATASETS:
    with atomic(folder / f"{name}.csv") as scratch:
        # Ten digits are the same on every platform, and the seventeenth may not be.
        dataset(name).to_csv(scratch, index=False, float_format="%.10g", lineterminator="\n")
    print("Wrote", folder / f"{name}.csv")
nt.save(nt.train_evaluator(recipe="original", seed=1), folder / "evaluator.noughts")
print("Wrote", folder / "evaluator.noughts")
