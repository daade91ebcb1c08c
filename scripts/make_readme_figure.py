"""Draw the README's figure."""

import pandas as pd

import noughts as nt

agents = ["perfect", "combined", "aggressive", "one_step", "defensive", "random"]
rates = pd.concat(nt.evaluate(agent) for agent in agents)
nt.plot(rates).save("docs/win-rates.png", dpi=120, verbose=False)
