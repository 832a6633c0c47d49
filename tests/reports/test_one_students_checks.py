import io
import subprocess
import sys

from rich.console import Console

from nbviva.reports.pages import checks_html
from nbviva.reports.terminal import print_checks
from nbviva.results import Check


def check(status="failed", points=5.0, message=""):
    return Check(
        id=status, task="Q1", title="The slope", status=status, points=points, max_points=10,
        message=message,
    )  # fmt: skip


def printed(*checks):
    console = Console(file=io.StringIO(), width=60)
    print_checks(checks, console)
    return console.file.getvalue()


def test_a_verdict_has_its_sign_points_and_reason():
    first, second, *_ = printed(check(message="`f(1)` gave 2.")).splitlines()
    assert first.split() == ["✗", "Q1", "The", "slope", "5/10"]
    assert second == "    f(1) gave 2."


def test_markup_and_control_characters_stay_text():
    output = printed(check(message="[bold]a[/x] :smile: \x1b[2J \r \u202e"))
    assert r"[bold]a[/x] :smile: \x1b[2J \r \u202e" in output


def test_open_verdicts_are_not_shown_as_zeros():
    output = printed(check("passed", 10), check("needs-review", 0), check("grader-error", None))
    assert output.count("–/10") == 2
    assert "1 of 1 check passed, 10/10 points." in output


def test_the_notebook_view_escapes_what_a_message_quotes():
    html = checks_html([check(message="`<b>` gave <script>")])
    assert "<code>&lt;b&gt;</code> gave &lt;script&gt;" in html


def test_a_students_check_loads_nothing_of_the_instructors():
    code = "import sys, nbviva.reports.terminal, nbviva.reports.pages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sqlalchemy", "flask", "httpx", "nh3", "alembic"} & set(loaded)
