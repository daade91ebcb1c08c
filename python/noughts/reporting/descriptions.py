"""A line that says what an agent is."""

import inspect
from typing import Any

from noughts.agents import rules
from noughts.agents.base import Agent
from noughts.agents.chooser import Chooser, Forecaster
from noughts.agents.foreign.callers import PythonCaller
from noughts.agents.foreign.lookups import TableCaller
from noughts.agents.foreign.models import ModelAgent
from noughts.agents.frozen import Frozen
from noughts.agents.learned import Handover, LearnedChooser
from noughts.agents.mcts import Mcts
from noughts.agents.minimax import Minimax
from noughts.agents.programs.agent import ProgramAgent
from noughts.agents.tables import TableAgent
from noughts.agents.wrappers import Noisy
from noughts.game.geometry import rules_of
from noughts.game.rules import Game
from noughts.learning.keras.evaluator import Evaluator
from noughts.learning.keras.guided_search import GuidedSearch
from noughts.learning.keras.imitation import PolicyNetwork
from noughts.learning.keras.taught import TaughtNetwork
from noughts.learning.sklearn.classifiers import RowsAndColumns
from noughts.learning.sklearn.score_models import ScoreModel
from noughts.learning.tables.q_learning import QTable
from noughts.reporting.look import percent

STYLE_AIMS = {
    "aggressive": "the highest chance of winning",
    "defensive": "the lowest chance of losing",
    "balanced": "the largest gap between the chances of winning and losing",
}
_LINES: dict[type, str] = {
    QTable: "Play the best move in a table that Q-learning filled.",
    GuidedSearch: "Search with a network that learned from its own games as the guide.",
    PolicyNetwork: "Play the cell that a network rates highest.",
    RowsAndColumns: "Play the row and column that classifiers expect a winner to choose.",
    ScoreModel: "Play for the board that a model of the solver's scores rates highest.",
    ModelAgent: "Play by the outputs of a model that was given.",
    Frozen: "Play the answers that another agent once gave.",
    TableAgent: "Play from a stored table of move probabilities.",
}
_KINDS: dict[type, str] = {
    rules.Random: "random moves",
    rules.Perfect: "the solver",
    Mcts: "tree search",
    Minimax: "minimax search",
    QTable: "learned table",
    TableAgent: "table of moves",
    Frozen: "table of moves",
    ProgramAgent: "program",
    **dict.fromkeys([Chooser, ModelAgent, RowsAndColumns, ScoreModel], "learned model"),
}


def kind_of(agent: Agent) -> str:
    """Say what an agent is, in a word or two."""
    if isinstance(agent, Noisy):
        return f"{kind_of(agent.inner)}, with noise"
    if plays_by_network(agent):
        return "neural network with search" if isinstance(agent, GuidedSearch) else "neural network"
    if isinstance(getattr(agent, "caller", None), TableCaller):
        return _KINDS[TableAgent]
    otherwise = "fixed rules" if type(agent).__module__ == rules.__name__ else "custom code"
    return next((kind for cls, kind in _KINDS.items() if isinstance(agent, cls)), otherwise)


def describe(agent: Agent, game: Game) -> str:
    """Say how an agent plays."""
    if isinstance(agent, Noisy):
        slips = f" Play {percent(agent.mistake_rate)} of moves at random." * (
            agent.mistake_rate > 0
        )
        return describe(agent.inner, game) + slips + " Open at random." * agent.random_opening
    if isinstance(agent, Handover):
        return f"Open as {agent.opener.name} does, and then follow a network's forecasts."
    if isinstance(agent, Chooser):
        ahead = f", {agent.depth} moves ahead" * (agent.depth > 1)
        return f"Play for {STYLE_AIMS[agent.style]}{ahead}, as forecast by {_forecaster(agent)}."
    if isinstance(agent, TaughtNetwork):
        ahead = f", looking {agent.depth} moves ahead" if agent.depth > 1 else ""
        return f"Play by a network that the solver taught{ahead}."
    if isinstance(agent, Mcts):
        return f"{_summary(type(agent))} Use {agent.iterations:,} playouts a move."
    if isinstance(agent, Minimax):
        return _summary(type(agent)) + f" Look {agent.depth} moves ahead." * bool(agent.depth)
    if type(agent).__module__ == rules.__name__:
        first = " Try the fork first." * getattr(agent, "fork_first", False)
        careful = rules_of(game).line_loses and not isinstance(agent, rules.Random | rules.Perfect)
        return _summary(type(agent)) + first + " Avoid completing a line." * bool(careful)
    caller = getattr(agent, "caller", None)
    own = getattr(caller.guest, "function", None) if isinstance(caller, PythonCaller) else None
    written = _summary(own) if inspect.isfunction(own) else ""
    return _LINES.get(type(agent)) or written or "Play by its author's own code."


def forecaster_of(agent: Agent) -> Forecaster | None:
    """Give the model whose forecasts an agent follows, if it has one."""
    if isinstance(agent, Noisy):
        return forecaster_of(agent.inner)
    return agent.evaluator if isinstance(agent, Chooser | Handover) else None


def plays_by_network(agent: Agent) -> bool:
    """Tell whether a neural network chooses its moves."""
    if isinstance(agent, Noisy):
        return plays_by_network(agent.inner)
    if isinstance(agent, ModelAgent):
        return hasattr(agent.outputs, "heads")  # which a fitted R model does not have
    networked = isinstance(agent, GuidedSearch | PolicyNetwork | TaughtNetwork)
    return networked or isinstance(forecaster_of(agent), Evaluator)


def learned_by_self_play(agent: Agent) -> bool:
    """Tell whether its network forecasts its own games, and so not random ones."""
    if isinstance(agent, Noisy):
        return learned_by_self_play(agent.inner)
    return isinstance(agent, LearnedChooser) and "generations" in agent.settings


def _forecaster(agent: Chooser) -> str:
    if not isinstance(agent.evaluator, Evaluator):
        return "a model"
    if learned_by_self_play(agent):
        return "a network that learned by playing itself"
    settings: dict[str, Any] = agent.evaluator.settings
    if "recipe" not in settings:
        return "a network"
    recipe = f"recipe {settings['recipe']}, seed {settings['seed']}"
    return f"a network that learned from {settings['n_games']:,} games ({recipe})"


def _summary(thing: object) -> str:
    return (inspect.getdoc(thing) or "").partition("\n")[0]
