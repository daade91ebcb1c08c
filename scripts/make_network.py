"""Remake data/network.noughts, leaving out the positions of Pascal Pons's test sets."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import noughts as nt

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sets", type=Path, nargs=6, help="His files, Test_L1_R1 to Test_L3_R1.")
parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "data")
options = parser.parse_args()

held_out = pd.concat(nt.read_positions(file, game="connect_four") for file in options.sets)
network = nt.train_from_solver(
    game="connect_four",
    exclude=held_out,
    n_positions=3_000_000,
    hidden=(512, 384, 384),
    steps=26_000,
    batch_size=1024,
    learning_rate=0.003,
    seed=1,
)
# Weights that are rounded to 16 bits pack into little more than half the room.
rounded = [weights.astype(np.float16) for weights in network.model.get_weights()]
network.model.set_weights(rounded)
nt.save(network, options.out / "network.noughts")
print("Wrote", options.out / "network.noughts")
