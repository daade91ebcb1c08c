"""A fork of Python after Keras has run. R's forks are in tests/bridges/test_r_sessions.py."""

import multiprocessing

import numpy as np
import pytest

import noughts as nt

pytestmark = [pytest.mark.posix, pytest.mark.filterwarnings("ignore:.*fork")]

inherited = {}


def forecast():
    return inherited["net"].predict(nt.Game().positions())


def test_a_network_plays_in_a_fork_and_training_is_refused():
    inherited["net"] = nt.train_evaluator(n_games=20, epochs=1, seed=1)

    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_allclose(pool.apply_async(forecast).get(120), forecast(), atol=1e-6)
        with pytest.raises(nt.NoughtsError, match="forking"):
            pool.apply_async(nt.train_evaluator, kwds={"n_games": 20}).get(120)
