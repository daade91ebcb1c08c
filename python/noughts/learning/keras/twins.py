"""Training one network after another on the same twin, as a sweep does.

TensorFlow traces a graph for each network, which takes a third of a small one's training. A twin's
graph serves every network of its design, and gives each the weights that its own would have.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from noughts.learning.keras.descent import Descent
from noughts.learning.keras.networks import Model, copy_of

_idle: dict[Hashable, Descent] = {}  # the last that was used, unless a thread has it now


@contextmanager
def on_a_twin(
    model: Model, descent_of: Callable[[Model], Descent], design: Hashable
) -> Iterator[Descent]:
    """Yield a descent that starts from a model's weights, and then give the model what it learned.

    `design` must tell apart any two models or descents that differ in more than their weights.
    """
    descent = _idle.pop(design, None) or descent_of(copy_of(model, seed=0))
    descent.start_from(model.get_weights())
    yield descent
    model.set_weights(descent.model.get_weights())
    _idle.clear()
    _idle[design] = descent
