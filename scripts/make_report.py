"""The whole job: simulate, train, judge, and write reports/_output/win-rates.html."""

import noughts as nt

games = nt.simulate(5001, seed=1)
net = nt.train_evaluator(games, seed=1)
tuned = nt.train_evaluator(recipe="tuned", seed=1)
agents = {
    "aggressive": nt.agent(net, style="aggressive"),
    "defensive": nt.agent(net, style="defensive"),
    "tuned": nt.agent(tuned),
    "self_play": nt.train_self_play(seed=1),
    "perfect": "perfect",
    "combined": "combined",
    "one_step": "one_step",
    "random": "random",
}
spread = nt.sweep(seeds=range(1, 11))
print("Wrote", nt.report("reports/_output/win-rates.html", agents=agents, sweep=spread, seed=1))
