import matplotlib
import pytest

import noughts as nt

matplotlib.use("Agg")
AWKWARD = r'$\frac$ <b>&"'


def drawn_text(figure):
    return [text.get_text() for text in figure.draw().findobj(matplotlib.text.Text)]


def test_win_rates_hold_the_rates_and_show_a_name_as_text():
    rates = nt.evaluate(nt.agent("one_step", name=AWKWARD))
    figure = nt.plot(rates)

    assert figure.data.query("outcome == 'draw'")["share"].tolist() == rates["draw"].tolist()
    assert {"89.6%", AWKWARD.replace("$", r"\$")} <= set(drawn_text(figure))


def test_noise_shows_the_binomial_range():
    # qbinom(c(0.025, 0.975), 200, 737 / 1260) gives 103 and 131.
    row = nt.plot(nt.evaluate("random"), "noise").data.iloc[0]

    assert (row["low"], row["high"]) == (103 / 200, 131 / 200)


def test_the_opening_map_has_the_truth_in_the_right_cells(bundled):
    cells = nt.plot(bundled, "openings").data.set_index(["panel", "column", "row"])["share"]

    assert cells.iloc[:9].droplevel(0)[[("b", "2"), ("b", "1")]].tolist() == pytest.approx(
        [97 / 140, 15 / 28]
    )
    assert cells.iloc[10] == pytest.approx(bundled.predict(".X./.../...")[1], abs=1e-6)


def test_a_replay_on_3x4_is_not_transposed():
    games = nt.simulate(1, x=lambda board: list(board).index(0, 1), game=nt.Game(3, 4, 3), seed=1)
    first = nt.plot(games, "replay").data.query("panel == '1. X b1' and mark == 'X'")

    assert first[["column", "row"]].to_numpy().tolist() == [["b", "1"]]


def test_figures_of_games_and_of_slips():
    lengths = nt.plot(nt.simulate(500, seed=1)).data
    slips = nt.plot("perfect", "mistake_rate").data.query("outcome == 'win' and seat == 'as X'")

    assert lengths["games"].sum() == 500
    assert set(lengths.query("result == 'O wins'")["moves"]) == {6, 8}
    assert slips["share"].iloc[[0, -1]].tolist() == pytest.approx([0, 75257 / 77760])


@pytest.mark.parametrize(
    ("make", "kind", "text"),
    [
        (lambda: nt.simulate(200, seed=1), "openings", "in 200 games"),
        (lambda: nt.audit("combined"), "losing_line", "How combined loses as O"),
        (lambda: nt.compare("corner", "centre", n_games=50), None, "as O"),
        (lambda: "mcts", "openings", "First moves, in 100 tries"),
    ],
)
def test_the_figures_that_no_report_uses_draw(make, kind, text):
    assert text in drawn_text(nt.plot(make(), kind))


def test_what_cannot_be_drawn_says_why():
    with pytest.raises(nt.NoughtsError, match="Did you mean 'lengths'"):
        nt.plot(nt.simulate(5), "length")
    with pytest.raises(nt.NoughtsError, match="none to draw"):
        nt.plot(nt.audit("perfect"))
