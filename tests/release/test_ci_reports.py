"""JUnit, GitHub and Classroom 50, for text that a student's code has chosen."""

import json
import os
import re
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nbviva.errors import InputError
from nbviva.examiner.exam import Question
from nbviva.reports import ci
from nbviva.reports.words import visible

PIECES = ["\n", "\r", "\n\n", "::error::", "%0A", "]]>", "<img src=x>", "</table>", "[a](b)", "# "]
PIECES += ["`", "**", "\0", "\x1b", "\ud800", "\uffff", ",", "a"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def verdict(status="failed", message="", points=2, title="A title"):
    return Question("id", "Q1", title, points).verdict(status, message)


@given(texts)
def test_junit_is_well_formed_and_keeps_the_text(text):
    [[failure]] = ElementTree.fromstring(ci.junit("hw", [verdict(message=text, title=text)]))
    assert failure.get("message") == visible(text).replace("\uffff", "\ufffd")


def test_junit_counts_only_the_students_own_failures_as_failures():
    checks = [*map(verdict, ["passed", "failed", "blocked", "needs-review", "grader-error"])]
    suite = ElementTree.fromstring(ci.junit("hw", checks))
    assert [suite.get(key) for key in ("tests", "failures", "skipped", "errors")] == [*"5211"]


@given(texts)
def test_an_annotation_is_one_command_that_decodes_to_the_text(text):
    [line] = ci.annotations(text, [verdict(message=text, title=text)], [])
    parts = re.fullmatch(r"::error file=([^:,\r\n]*),title=Q1 ([^:,\r\n]*)::([^\r\n]*)", line)
    assert [*map(unquote, parts.groups())] == [visible(text)] * 3


def test_no_more_annotations_are_given_than_github_shows():
    lines = ci.annotations("hw.ipynb", [verdict("passed"), *[verdict()] * 12], ["Late."])
    assert [line.split()[0] for line in lines] == ["::error"] * 10 + ["::warning"]


@given(texts)
@example("a\n\n![b](c)")
def test_nothing_in_the_summary_becomes_markup(text):
    page = MarkdownIt().render(ci.job_summary([verdict(message=text)], [text]))
    assert {*re.findall(r"</?(\w+)", page)} - {"code"} == {
        "h3",
        "table",
        "tr",
        "td",
        "b",
        "br",
        "p",
    }
    assert page.count("</table>") == page.count("<p>") == 1


@pytest.fixture
def runner(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ci.RUNNER.values():
        monkeypatch.setenv(variable, variable.lower())
    commit = "git init -q && git -c user.name=t -c user.email=t@t commit -qm t --allow-empty"
    environment = os.environ | {"GIT_COMMITTER_DATE": "2026-10-05T11:30:00+02:00"}
    subprocess.run(commit, shell=True, check=True, env=environment)


def test_classroom_50_gets_its_keys_the_commits_time_and_whole_scores(runner):
    result = json.loads(ci.classroom50([verdict("passed", points=1.5), verdict(message="\ud800")]))
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "classroom",
        "assignment": "assignment",
        "assignment_type": "assignment_type",
        "owner": "owner",
        "submission": "submission_tag",
        "commit": "commit_url",
        "release": "release_url",
        "review": "commit_url",
        "datetime": "2026-10-05T09:30:00Z",
        "score": 150,
        "max-score": 350,
        "tests": [
            {"test-name": "Q1 A title", "passed": passed, "score": score, "max-score": most}
            | {"message": message}
            for passed, score, most, message in [(True, 150, 150, ""), (False, 0, 200, r"\ud800")]
        ],
    }


def test_classroom_50s_result_needs_its_runner(runner, monkeypatch):
    monkeypatch.delenv("COMMIT_URL")
    with pytest.raises(InputError, match="leave the option out"):
        ci.classroom50([verdict()])
