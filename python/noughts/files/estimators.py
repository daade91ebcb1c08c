"""scikit-learn models as bytes, through skops and never through pickle.

Only the types listed here are loaded, whatever a file asks for and whatever skops would trust.
"""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np

from noughts.base.errors import NoughtsError, described
from noughts.learning.estimators import Estimator

_SKLEARN = {
    "_loss._loss": "CyHalfBinomialLoss CyHalfMultinomialLoss CyHalfSquaredError",
    "_loss.link": "IdentityLink Interval LogitLink MultinomialLogit",
    "_loss.loss": "HalfBinomialLoss HalfMultinomialLoss HalfSquaredError",
    "calibration": "CalibratedClassifierCV _CalibratedClassifier _SigmoidCalibration",
    "discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
    "dummy": "DummyClassifier DummyRegressor",
    "ensemble._forest": (
        "ExtraTreesClassifier ExtraTreesRegressor RandomForestClassifier RandomForestRegressor"
    ),
    "ensemble._gb": "GradientBoostingClassifier GradientBoostingRegressor",
    "ensemble._weight_boosting": "AdaBoostClassifier AdaBoostRegressor",
    "linear_model._base": "LinearRegression",
    "linear_model._coordinate_descent": "ElasticNet Lasso",
    "linear_model._logistic": "LogisticRegression",
    "linear_model._ridge": "Ridge",
    "model_selection._split": "StratifiedKFold",
    "naive_bayes": "BernoulliNB GaussianNB MultinomialNB",
    "neural_network._multilayer_perceptron": "MLPClassifier MLPRegressor",
    "neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "pipeline": "Pipeline",
    "preprocessing._data": "MinMaxScaler StandardScaler",
    "preprocessing._label": "LabelBinarizer LabelEncoder",
    "preprocessing._polynomial": "PolynomialFeatures",
    "svm._classes": "SVC",
    "tree._classes": (
        "DecisionTreeClassifier DecisionTreeRegressor ExtraTreeClassifier ExtraTreeRegressor"
    ),
    "tree._tree": "Tree",
}
_TYPES = {
    "builtins": "dict float int list str tuple",
    "numpy": "bool float32 float64 int32 int64 ndarray",
    "numpy.random.mtrand": "RandomState",
} | {f"sklearn.{module}": names for module, names in _SKLEARN.items()}
ALLOWED = frozenset(f"{module}.{name}" for module in _TYPES for name in _TYPES[module].split())
_LOADERS = frozenset(
    f"{kind}Node"
    for kind in "Dict Json List Loss NdArray Object RandomState Tree Tuple Type".split()  # noqa: SIM905
)


def is_estimator(value: object) -> bool:
    """Tell, without importing scikit-learn."""
    return not isinstance(value, type) and hasattr(value, "fit") and hasattr(value, "get_params")


def estimator_bytes(model: Estimator) -> bytes:
    """Write a model, if it could be loaded again."""
    import skops.io

    try:
        content: bytes = skops.io.dumps(model)
        _refuse_other_types(content)
    except Exception as error:  # skops raises many types for what it cannot write
        raise NoughtsError(
            f"This {type(model).__name__} cannot be saved ({described(error)[:120]}). "
            f"Use one of the built-in models, or train it again from its seed when you need it."
        ) from error
    return content


def estimator_from(content: bytes) -> Estimator:
    """Read a model that holds only the allowed types."""
    import skops.io

    _refuse_other_types(content)
    return skops.io.loads(content, trusted=sorted(ALLOWED))


def check_estimator(model: Estimator, features: int) -> None:
    """Refuse stored arrays that would lead scikit-learn's compiled code outside them."""
    if model.n_features_in_ != features:
        raise ValueError("its model does not fit its game")
    for part in _parts(model):
        if hasattr(part, "tree_"):
            _check_tree(part.tree_, part.n_features_in_)
        if hasattr(part, "support_vectors_"):
            _check_machine(part)
        if type(part).__name__.startswith("GradientBoosting"):  # it calls its trees unchecked
            if any(tree.n_features_in_ != part.n_features_in_ for tree in part.estimators_.flat):
                raise ValueError("its trees do not fit their ensemble")


def _refuse_other_types(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        waiting = [json.loads(archive.read("schema.json"))]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict):
            waiting += node.values()
            if "__loader__" in node:
                name = f"{node.get('__module__')}.{node.get('__class__')}"
                if name not in ALLOWED or node["__loader__"] not in _LOADERS:
                    raise ValueError(f"{name} is not among the types that noughts loads")


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        for item in value:
            yield from _parts(item)
    elif type(value).__module__.startswith("sklearn.") and hasattr(value, "__dict__"):
        yield value
        yield from _parts(list(vars(value).values()))


def _check_tree(tree: Any, features: int) -> None:
    if not 0 < tree.node_count <= tree.capacity:
        raise ValueError("a tree has lost some of its nodes")
    forks = np.flatnonzero(tree.children_left != -1)
    children = np.stack([tree.children_left[forks], tree.children_right[forks]])
    onward = (children > forks) & (children < tree.node_count)
    if not onward.all() or not np.isin(tree.feature[forks], np.arange(features)).all():
        raise ValueError("a tree points outside itself")


def _check_machine(svc: Any) -> None:
    classes, vectors = len(svc._n_support), len(svc.support_)
    shapes = svc.support_vectors_.shape, svc._dual_coef_.shape, svc._intercept_.shape
    wanted = (vectors, svc.n_features_in_), (classes - 1, vectors), (classes * (classes - 1) // 2,)
    if shapes != wanted or svc._n_support.min() < 0 or svc._n_support.sum() != vectors:
        raise ValueError("its support vectors do not fit together")
