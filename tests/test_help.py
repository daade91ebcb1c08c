"""Everything public can be used from its help alone, and the help's examples are true."""

import dataclasses
import doctest
import inspect
import io
import re
import sys

import pytest

import noughts as nt
from noughts.agents.registry import options_of
from noughts.intake.catalogue import BUILT_IN
from noughts.intake.making import OPTIONS

# The engine calls these. The manual does not offer them.
INTERNAL = {
    "Agent": {"afresh", "attempt", "begin", "check", "choose", "renamed", "stamp"},
    "Evaluator": {"forecast", "stamp"},
}
# These hand their other options to something whose options we cannot list.
PASSED_ON = {"train_classifier": "scikit-learn", "train_score_model": "scikit-learn"}
MARKS = {"run_r": pytest.mark.r}

CLASSES = {name: one for name in nt.__all__ if inspect.isclass(one := getattr(nt, name))}
FUNCTIONS = {name: one for name in nt.__all__ if inspect.isfunction(one := getattr(nt, name))} | {
    f"{owner}.{name}": method
    for owner, cls in CLASSES.items()
    for name, method in inspect.getmembers(cls, inspect.isfunction)
    if not name.startswith("_") and name not in INTERNAL.get(owner, ())
}
PUBLIC = FUNCTIONS | CLASSES


def explained(thing):
    """Give the text beside each name under `Args:` or `Attributes:`."""
    text = inspect.getdoc(thing) or ""
    sections = "".join(re.findall(r"^(?:Args|Attributes):\n((?:    .*\n?)+)", text, re.M))
    entries = re.findall(r"^    ([*\w]+(?:, \w+)*): (\S.*(?:\n        .*)*)", sections, re.M)
    return {name.strip("*"): about for names, about in entries for name in names.split(", ")}


def parameters(function):
    return [one for one in inspect.signature(function).parameters.values() if one.name != "self"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_help_explains_exactly_the_arguments(name):
    assert set(explained(FUNCTIONS[name])) == {one.name for one in parameters(FUNCTIONS[name])}


@pytest.mark.parametrize("name", [n for n, cls in CLASSES.items() if dataclasses.is_dataclass(cls)])
def test_the_help_explains_every_field(name):
    assert set(explained(CLASSES[name])) == {one.name for one in dataclasses.fields(CLASSES[name])}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_editors_can_see_every_option_and_its_type(name):
    for one in parameters(FUNCTIONS[name]):
        if one.kind is one.VAR_KEYWORD:
            assert name in PASSED_ON, f"**{one.name} hides options"
            assert PASSED_ON[name] in explained(FUNCTIONS[name])[one.name]
        elif (name, one.name) != ("save", "thing"):
            assert one.annotation not in (object, "object", one.empty), f"{one.name} has no type"


def test_agent_names_every_option_of_every_kind_of_agent():
    options = {key for make in BUILT_IN.values() for key in options_of(make)}

    assert options <= set(OPTIONS)
    assert {"source", *OPTIONS} == {one.name for one in parameters(nt.agent)}


@pytest.mark.parametrize("name", [pytest.param(n, marks=MARKS.get(n, ())) for n in PUBLIC])
def test_the_example_gives_what_it_shows(name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    text = inspect.getdoc(PUBLIC[name]).partition("\nExamples:\n")[2]
    test = doctest.DocTestParser().get_doctest(text, {"nt": nt}, name, None, 0)
    assert test.examples
    assert not any(example.options.get(doctest.SKIP) for example in test.examples)

    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, out=report.append).failed, "".join(report)


def test_a_misspelt_option_is_bad_input():
    with pytest.raises(nt.NoughtsError, match="Did you mean 'iterations'"):
        nt.agent("mcts", iteration=5)
    with pytest.raises(nt.NoughtsError, match="no option of minimax called 'iterations'"):
        nt.agent("minimax", iterations=5)
