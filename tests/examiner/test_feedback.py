import msgspec
import pytest

from tiny import FULL, SCALE, TOTALS, cell, marks, said, solved, statuses


def named(result):
    return {check.mistake for check in result.checks} - {None}


def test_a_known_mistake_is_named_by_its_behaviour_with_a_small_input(grade):
    result = grade(solved({SCALE: "return [factor + entry for entry in x]"}))
    assert named(result) == {"adds"}
    assert "Yours adds the factor." in said(result, "Q1")
    assert result.checks[0].message.count(",") == 2  # one entry, one factor, what was expected


def test_a_mistake_that_only_starts_like_a_known_one_is_not_named(grade):
    result = grade(solved({SCALE: "return x + factor if len(x) == 1 else x - factor"}))
    assert (marks(result)["Q1"], named(result)) == (0, set())


@pytest.mark.parametrize("body", ["return x - factor", "return 'no'", "raise ValueError"])
def test_nothing_of_a_hidden_check_but_its_title_and_input_is_shown(grade, body):
    everything = msgspec.json.encode(grade(solved({SCALE: body}))).decode()
    assert "1234.25" in everything
    assert not any(x in everything for x in ("2468", "secret_expected", "test_tiny_hidden.py"))


def test_a_result_that_rests_on_a_wrong_function_says_so(grade):
    assert "This rests on `totals`" in said(grade(solved({TOTALS: "return x"})), "Q3")


@pytest.mark.parametrize("drawing", ["plt.scatter(range(3), w, c='red')", "plt.plot(w, 'o-')"])
def test_a_plot_counts_with_or_without_show(grade, drawing):
    assert marks(grade(solved({"plt.plot(w)\nplt.show()": drawing}))) == FULL


def test_work_under_other_names_waits_for_a_person_and_is_scored_once_matched(grade):
    notebook = solved() | {"cells": [cell("def stretch(k, v): return [k * x for x in v]")]}
    result = grade(notebook)
    assert statuses(result, "Q1") == {"needs-review"}
    assert [match.text for match in result.proposals] == ["`stretch(k, v)` behaves as `scale`"]
    assert marks(grade(notebook, matches=result.proposals))["Q1"] == FULL["Q1"]


@pytest.mark.parametrize("stub", ["", "def scale(x, factor): raise NotImplementedError\n"])
def test_a_renamed_function_waits_also_when_another_answer_calls_it(grade, stub):
    changes = {"def scale(": f"{stub}def times(", TOTALS: "return np.cumsum(times(x, 1))"}
    result = grade(solved(changes))
    assert statuses(result, "Q1") == {"needs-review"}
    assert [(match.name, match.theirs) for match in result.proposals] == [("scale", "times")]
