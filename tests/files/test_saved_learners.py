"""Trained agents in files: old files keep loading, and scikit-learn models cannot bring code."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import noughts as nt
from noughts.agents.learned import Learned
from noughts.files.kinds import KINDS

LEARNED = [name for name, kind in KINDS.items() if issubclass(kind.cls, Learned)]


def with_model(source, target, content):
    """Copy a saved score model, with other bytes in place of its scikit-learn model."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, content if name.endswith(".skops") else old.read(name))
    return target


@pytest.fixture
def tree_file(tmp_path):
    nt.save(nt.train_score_model("tree_regressor", max_leaf_nodes=4, seed=1), tmp_path / "tree")
    return tmp_path / "tree"


# scikit-learn warns when it reads a model that another of its versions wrote.
@pytest.mark.filterwarnings("ignore:Trying to unpickle estimator")
@pytest.mark.parametrize("kind", LEARNED)
def test_a_version_1_file_plays_as_it_did_when_it_was_saved(kind, root):
    folder = root / "tests" / "fixtures" / "v1"
    agent = nt.load(folder / f"learner-{kind}.noughts")
    recorded = pd.read_csv(folder / "learner-moves.csv").query("kind == @kind")
    moves = agent.policy(recorded["board"].tolist(), rng=1).argmax(axis=1)

    assert type(agent) is KINDS[kind].cls
    assert agent.settings["seed"] == 1
    assert [nt.Game().names[cell] for cell in moves] == recorded["move"].tolist()


def test_a_users_pipeline_of_listed_types_is_saved_without_pickle(tmp_path, unfinished):
    agent = nt.train_classifier(make_pipeline(StandardScaler(), LogisticRegression()), n_games=99)
    nt.save(agent, tmp_path / "mine")

    with zipfile.ZipFile(tmp_path / "mine") as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"skops", "json"}
    loaded = nt.load(tmp_path / "mine")
    np.testing.assert_array_equal(loaded.policy(unfinished), agent.policy(unfinished))


def test_a_model_that_could_not_be_loaded_is_not_saved(tmp_path):
    agent = nt.train_classifier(KNeighborsClassifier(), n_games=50, seed=1)

    with pytest.raises(nt.NoughtsError, match="KNeighborsClassifier cannot be saved"):
        nt.save(agent, tmp_path / "mine")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("function", [print, np.sqrt])
def test_a_function_is_refused_even_if_skops_trusts_it(function, tree_file, tmp_path):
    content = skops.io.dumps(make_pipeline(FunctionTransformer(function), LinearRegression()))

    with pytest.raises(nt.NoughtsError, match="not among the types"):
        nt.load(with_model(tree_file, tmp_path / "bad", content))


def test_a_module_that_a_file_names_is_never_imported(tree_file, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    with zipfile.ZipFile(io.BytesIO(skops.io.dumps(LinearRegression()))) as archive:
        schema = json.loads(archive.read("schema.json")) | {"__module__": "planted"}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("schema.json", json.dumps(schema))

    with pytest.raises(nt.NoughtsError, match="not among the types"):
        nt.load(with_model(tree_file, tmp_path / "bad", content.getvalue()))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("array", "value"), [("children_left", 10**6), ("children_right", 0), ("feature", 18)]
)
def test_a_tree_that_points_outside_itself_is_refused(array, value, tree_file, tmp_path):
    model = nt.load(tree_file).model
    getattr(model.tree_, array)[0] = value

    with pytest.raises(nt.NoughtsError, match="points outside"):
        nt.load(with_model(tree_file, tmp_path / "bad", skops.io.dumps(model)))


def test_a_model_for_another_board_is_refused(tree_file, tmp_path):
    content = skops.io.dumps(LinearRegression().fit(np.eye(4), range(4)))

    with pytest.raises(nt.NoughtsError, match="does not fit its game"):
        nt.load(with_model(tree_file, tmp_path / "bad", content))
