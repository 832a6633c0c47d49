"""The marking pages, in real Chromium."""

import base64
import io
import shutil
import time

import httpx
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect, sync_playwright

from nbviva.course.handout import read_handout
from nbviva.gradebook.book import Gradebook
from nbviva.gradebook.decisions import Mark, Override, RubricItem
from nbviva.reports.folder import write_reports
from nbviva.results import Cell, Match
from nbviva.review.server import serving
from small_class import hand_in, open_book

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SCRIPTS = """<script>window.ran = 1</script> <img src="x" onerror="window.ran = 1">
<svg onload="window.ran = 1"> </textarea> ![far](http://127.0.0.1/far.png) {{ 6 * 7 }}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def book(tmp_path):
    with open_book(tmp_path) as book:
        yield book


@pytest.fixture
def address(book):
    with serving(book, read_handout(book.assignment), "lead") as address:
        yield address


@pytest.fixture
def visit(browser, address):
    """Opens a path in a browser of its own, as each marker has."""
    errors = []

    def visit(path=""):
        page = browser.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address + path)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not errors


def leave_by(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def follow(page, name):
    with page.expect_navigation():
        page.get_by_text(name).first.click()


def totals(book):
    return {grade.student.id: grade.total for grade in book.grades()}


def png():
    Figure(figsize=(1, 1), dpi=50).savefig(picture := io.BytesIO())
    return picture.getvalue()


def test_a_class_is_marked_by_keyboard_with_identical_answers_together(book, visit):
    for student, answer in {"one": "Same.", "two": "Same.\n", "three": "Other."}.items():
        hand_in(book, student, answer)
    page = visit()
    expect(page.get_by_text("0 of 2 marked")).to_be_visible()
    leave_by(page, "1")
    for _ in range(2):
        if page.get_by_text("2 identical answers").count():
            page.keyboard.type("p2.5")
            page.keyboard.press("Escape")
            page.keyboard.type("cSay why.")
        leave_by(page, "Enter")
    expect(page.get_by_text("2 of 2 marked")).to_be_visible()
    assert totals(book) == {"one": 8.5, "two": 8.5, "three": 10}
    assert book.grade("two").lines[1].comment == "Say why."


def test_a_changed_rubric_item_rescores_everyone_who_has_it(book, visit):
    hand_in(book, "one", "First.")
    hand_in(book, "two", "Second.")
    page = visit("mark?check=why")
    page.keyboard.type("cA draft.")
    page.keyboard.press("Escape")
    page.keyboard.type("aNo Hessian")
    leave_by(page, "Enter")
    expect(page.get_by_label("Comment")).to_have_value("A draft.")
    for _ in range(2):
        page.keyboard.press("1")
        expect(page.locator("output")).to_have_text("3")
        leave_by(page, "Enter")
    assert totals(book) == {"one": 9, "two": 9}
    leave_by(page, "1")
    page.keyboard.press("a")
    page.get_by_label("Its points").first.fill("-2.5")
    leave_by(page, "Enter")
    assert totals(book) == {"one": 7.5, "two": 7.5}


@pytest.mark.parametrize(("points", "why"), [("1", "why"), ("9", "0 to 4"), ("nan", "a number")])
def test_a_mark_needs_possible_points_and_a_reason_for_each_loss(book, visit, points, why):
    hand_in(book, "one")
    page = visit("mark?check=why")
    page.keyboard.type(f"p{points}")
    leave_by(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text(why)
    assert book.history("one") == []


def test_two_markers_get_different_answers_and_a_clash_loses_nothing(book, visit):
    hand_in(book, "one", "First.")
    hand_in(book, "two", "Second.")
    first, second = visit("mark?check=why"), visit("mark?check=why")
    assert first.url != second.url
    leave_by(second, "j")
    assert first.url == second.url
    for page, comment in ((first, "Mine."), (second, "Also mine.")):
        page.keyboard.type(f"c{comment}")
        leave_by(page, "Enter")
    expect(second.get_by_role("alert")).to_contain_text("in the meantime")
    expect(second.locator("#saved")).to_contain_text("lead gave 4. Mine.")
    leave_by(second, "Enter")
    history = book.history("one") + book.history("two")
    assert [entry.decision.comment for entry in history] == ["Mine.", "Also mine."]


def test_a_stale_change_to_the_rubric_is_refused(book, visit):
    hand_in(book, "one")
    book.decide(None, RubricItem("why", "Vague", -1, id="x"), by="ta")
    page = visit("mark?check=why")
    book.decide(None, RubricItem("why", "Vague", -2, id="x"), by="ta")
    page.keyboard.press("a")
    follow(page, "✕")
    expect(page.get_by_role("alert")).to_contain_text("ta has changed this")
    assert [item.points for item in book.rubric()] == [-2]


def test_an_answer_handed_in_again_does_not_get_the_old_ones_mark(book, visit):
    hand_in(book, "one", "First.")
    page = visit("mark?check=why")
    hand_in(book, "one", "Second.")
    leave_by(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("handed in again")
    assert book.history("one") == []


def test_names_are_hidden_until_asked_for(book, visit):
    hand_in(book, "login42", who={"name": "Roster Name"})
    page = visit()
    for link in ("Why it is convex", "Student ", "Homework 1"):
        follow(page, link)
        assert "login42" not in page.content() + page.url
        assert "Roster Name" not in page.content()
    page.get_by_label("Show students' names").check()
    page.get_by_label("Marker").fill("Zoë")
    follow(page, "Apply")
    leave_by(page, "1")
    expect(page.get_by_text("Roster Name login42")).to_be_visible()
    leave_by(page, "Enter")
    assert book.history("login42")[0].by == "Zoë"


def test_formulas_and_photos_show_and_scripts_neither_run_nor_fetch(book, visit, address):
    photo = f"![photo](data:image/png;base64,{base64.b64encode(png()).decode()})"
    cells = (Cell(kind="markdown", source=SCRIPTS), Cell(kind="code", source="x", output=SCRIPTS))
    hand_in(book, "one", rf"$\frac12$ {photo} {SCRIPTS}", cells=cells, notes=(SCRIPTS,))
    write_reports(book, book.folder)
    page, fetched = visit(), []
    page.on("request", lambda request: fetched.append(request.url))
    feedback = (book.folder / "feedback/one.html").as_uri()
    for url in (f"{address}mark?check=why", feedback):
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        expect(page.locator("mfrac")).to_be_visible()
        expect(page.locator(".prose img")).to_have_js_property("naturalWidth", 50)
        expect(page.locator(".prose").first).to_contain_text("<script>window.ran = 1</script>")
        assert page.evaluate("window.ran") is None
    assert all(url.startswith((address, feedback, "data:")) for url in fetched)


def test_the_model_answer_stands_beside_the_students(book, visit):
    hand_in(book, "one")
    page = visit("mark?check=why")
    expect(page.locator("#model math")).to_contain_text("σ")
    answer, model = (page.locator(part).bounding_box() for part in ("#answer", "#model"))
    assert answer["x"] + answer["width"] < model["x"]


def test_an_unreadable_figure_is_marked_from_its_cells_and_plots(book, visit):
    plot = Cell(kind="code", source="draw()", task="Q1", images=(png(),))
    other = Cell(kind="code", source="elsewhere()", task="Q2")
    hand_in(book, "one", "", code={"status": "needs-review", "points": 0}, cells=(plot, other))
    page = visit("mark?check=slope")
    expect(page.locator("#answer pre")).to_have_text(["draw()"])
    expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 50)
    expect(page.locator("#model")).to_contain_text("model code")
    leave_by(page, "Enter")
    assert (book.grade("one").status, totals(book)) == ("final", {"one": 6})


def test_a_grader_error_is_overridden_and_the_override_withdrawn(book, visit):
    hand_in(book, "one", "", code={"status": "grader-error", "points": None})
    page = visit()
    follow(page, "Student ")
    page.locator("summary").first.click()
    page.get_by_label("Points").first.fill("5")
    page.get_by_label("Reason").first.fill("Read by hand.")
    leave_by(page, "Enter")
    assert totals(book) == {"one": 5}
    page.locator("summary").first.click()
    follow(page, "Withdraw")
    assert totals(book) == {"one": None}


def test_an_overridden_answer_is_not_offered_for_marking(book, visit):
    hand_in(book, "one")
    book.decide("one", Override("why", 4, "Shown in person."), by="ta")
    expect(visit().get_by_text("There is nothing to mark.")).to_be_visible()


@pytest.mark.parametrize("button", ["Accept", "Reject"])
def test_a_proposed_match_is_decided(book, visit, button):
    match = Match("gradient", "grad", (1, 0))
    hand_in(book, "one", proposals=(match,))
    page = visit()
    follow(page, "Student ")
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
    assert book.grade("one").proposals == ()
    assert book.accepted_matches().get("one") == ((match,) if button == "Accept" else ())


def test_nothing_is_served_without_the_token(book, address):
    hand_in(book, "one")
    root = address.rsplit("/", 2)[0]
    assert root.startswith("http://127.0.0.1:")
    with httpx.Client(trust_env=False) as client:
        for url in (root, f"{root}/mark?check=why", f"{address[:-2]}/", f"{root}/static/review.js"):
            assert client.get(url).status_code == client.post(url).status_code == 403
        assert client.get(address).headers["Referrer-Policy"] == "no-referrer"
        assert client.post(address, data={"marker": "x" * 600_000}).status_code == 413


def test_pages_and_reports_follow_a_mark_made_elsewhere(book, address):
    hand_in(book, "one")
    assert "0 of 1 marked" in httpx.get(address, trust_env=False).text
    with Gradebook(book.folder) as elsewhere:
        elsewhere.decide("one", Mark("why", 4), by="ta")
    assert "1 of 1 marked" in httpx.get(address, trust_env=False).text
    grades, deadline = book.folder / "grades.csv", time.monotonic() + 20
    while not (grades.exists() and "final" in grades.read_text()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "one,,final,0,10,10" in grades.read_text()
