import time
from html.parser import HTMLParser

import pytest

from nbviva.reports.prose import MAX_CHARACTERS, render_markdown

PHOTO = "data:image/jpeg;base64," + "A" * 3_000_000


class Parsed(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(str(render_markdown(markdown)))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "markdown",
    [
        "$a_1 * b_2 * c$",
        "so $$a\n=\nb$$ holds",
        r"\(x^2\)",
        r"\[x^2\]",
        r"\begin{align} a &= b \\ &\ge 0 \end{align}",
        r"$$\begin{aligned} a &= b \\ &\ge 0 \end{aligned}$$",
        "    $x$ in an indented line",
        "<center>$x$</center>",
    ],
)
def test_formulas_become_mathml(markdown):
    page = Parsed(markdown)
    assert page.tags.count("math") == 1
    assert not set(page.text) & set("$\\&")
    assert not {"em", "h1"} & set(page.tags)


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "if x<y then y>0", "<script>alert(1)</script>", "[a](javascript:x)"]
)
def test_what_looks_like_html_is_shown_as_typed(text):
    page = Parsed(text)
    assert (page.tags, page.text.strip()) == (["p"], text)


def test_dollars_in_code_and_broken_formulas_are_kept():
    assert Parsed(r"`$x$` \$5 $\left( x^$").text.strip() == r"$x$ $5 \left( x^"


@pytest.mark.parametrize(
    "markdown",
    [
        '<img src="x" onerror="alert(1)">',
        "![a](http://localhost/a.png)",
        "![a](data:image/svg+xml;base64,AAAA)",
        '<p style="position:fixed" onclick="alert(1)" id="x">a</p>',
        r"$\href{javascript:alert(1)}{x} \style{color:red}{y} \text{<img src=x>}$",
        '<img src="$x$">',
    ],
)
def test_nothing_runs_or_is_fetched(markdown):
    page = Parsed(markdown)
    assert "img" not in page.tags
    assert {name for name, _ in page.attributes} <= {"display"}


@pytest.mark.parametrize("markup", ["![photo]({})", '<img src="{}" width=300>'])
def test_a_pasted_photo_is_shown_and_does_not_count_as_text(markup):
    page = Parsed(markup.format(PHOTO) + " the end")
    assert ("src", PHOTO) in page.attributes
    assert page.text.strip() == "the end"


def test_spaces_in_a_formula_keep_their_width():
    assert ("width", "1em") in Parsed(r"$a \quad b$").attributes


def test_a_long_answer_says_where_it_was_cut():
    assert "cut after 30,000 characters" in Parsed("a" * (MAX_CHARACTERS + 1)).text


@pytest.mark.parametrize("unit", ["$", "[", "![", ">", "<b>", "<b ", r"\[", "$" + "{" * 900 + "$"])
def test_deep_nesting_is_cut_quickly(unit):
    start = time.process_time()
    assert len(render_markdown(unit * 20_000)) < 1_000_000
    assert time.process_time() - start < 3


@pytest.mark.parametrize("depth", [3, 15, 16, 500])
def test_text_nested_too_deeply_is_still_shown(depth):
    assert "the point" in Parsed("> " * depth + "the point").text
    assert "the point" in Parsed("- " * depth + "the point").text


def test_macros_are_shown_and_never_expanded():
    latex = r"\def\a{\b\b\b}\def\b{\c\c\c}\def\c{x}\a"
    assert Parsed(f"${latex}$").text.strip() == latex
