"""Training one network after another on the same twin, as a sweep does.

TensorFlow traces a graph for each network, which takes a third of a small one's training. A twin's
graph serves every network of its design, and gives each the weights that its own would have.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from noughts.base.compiled import Array
from noughts.learning.keras.descent import Descent
from noughts.learning.keras.networks import Model, copy_of

# The last twin that was used, unless a thread has it now, and its optimiser's first state.
_idle: dict[Hashable, tuple[Descent, list[Array]]] = {}


@contextmanager
def on_a_twin(
    model: Model, descent_of: Callable[[Model], Descent], design: Hashable
) -> Iterator[Descent]:
    """Yield a descent that starts from a model's weights, and then give the model what it learned.

    `design` must tell apart any two models or descents that differ in more than their weights.
    """
    if kept := _idle.pop(design, None):
        descent, untrained = kept
        descent.model.set_weights(model.get_weights())
        descent.optimizer.set_weights(untrained)
    else:
        descent = descent_of(copy_of(model, seed=0))
        untrained = [one.numpy() for one in descent.optimizer.variables]
    yield descent
    model.set_weights(descent.model.get_weights())
    _idle.clear()
    _idle[design] = descent, untrained
