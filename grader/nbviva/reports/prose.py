"""Students' Markdown and LaTeX as HTML that runs nothing and fetches nothing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from nbviva.reports.words import visible

MAX_CHARACTERS = 30_000  # of one text, not counting its pictures
MAX_NESTING = 16

PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp|bmp);base64,[\w+/=\r\n]+", re.ASCII)

# As in Jupyter, formulas are lifted out first, or Markdown would read their * and _ and =.
CODE_OR_FORMULA = re.compile(
    r"""(?P<verbatim> ```.*?``` | `[^`\n]+` | \\\$ )
    | \$\$ (?P<display> .{1,4000}? ) \$\$
    | \\{1,2}\[ (?P<bracketed> .{1,4000}? ) \\{1,2}\]
    | (?P<environment> \\begin\{(?P<name>[a-zA-Z*]+)\} .{1,4000}? \\end\{(?P=name)\} )
    | \$ (?P<inline> (?:\\.|(?!\n\n)[^$\\]){1,1000}+ ) \$
    | \\{1,2}\( (?P<parenthesised> .{1,1000}? ) \\{1,2}\)""",
    re.DOTALL | re.VERBOSE,
)
SLOT = "\ue000"  # brackets the number of something lifted out
MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![a-zA-Z])")
ALIGNMENT = re.compile(r"\\(begin|end)\{(?:aligned|align|split|eqnarray|gather(?:ed)?)\*?\}")

# Any other "tag" is shown as it was typed: it is more often `a<b and c>d` than HTML.
TYPED_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|sub|sup|br|p|div|span|font|center|img|ul|ol|li|table|tr|th|td)"
    r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?>""",
    re.IGNORECASE,
)
TAGS = """p br hr h1 h2 h3 h4 h5 h6 b i u s em strong sub sup code pre blockquote ul ol li img
    table thead tbody tr th td math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot
    mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
MATH_ATTRIBUTES = """display displaystyle mathvariant stretchy fence form accent movablelimits
    columnalign linethickness notation width"""


def render_markdown(text: str) -> Markup:
    pictures: list[str] = []

    def lift(picture: re.Match[str]) -> str:
        pictures.append("".join(picture[0].split()))
        return f"/picture/{len(pictures) - 1}"

    def restore(source: re.Match[str]) -> str:
        # Each picture is shown once, so that a short text cannot make a huge page.
        picture = unused.pop(source[1], None)
        return f'<img src="{picture}" alt="A pasted picture">' if picture else NO_PICTURE

    html = _render(visible(PICTURE.sub(lift, text)[: MAX_CHARACTERS + 1]))
    unused = {f"/picture/{n}": picture for n, picture in enumerate(pictures)}
    return Markup(re.sub(r'<img(?: src="([^"]*)")?>', restore, html))


NO_PICTURE = "<mark>[a picture that is not stored in the notebook as PNG, JPEG or GIF]</mark>"


@lru_cache(maxsize=128)
def _render(text: str) -> str:
    formulas: list[str] = []

    def lift(found: re.Match[str]) -> str:
        if found["verbatim"]:
            return found[0]
        inline = found["inline"] or found["parenthesised"]
        latex = inline or found["display"] or found["bracketed"] or found["environment"]
        formulas.append(_mathml(latex, "inline" if inline else "block"))
        return f"{SLOT}{len(formulas) - 1}{SLOT}"

    tokens = _parser.parse(CODE_OR_FORMULA.sub(lift, text[:MAX_CHARACTERS].replace(SLOT, "")))
    html = _parser.renderer.render(tokens, _parser.options, {})
    if any(token.level >= MAX_NESTING - 1 for token in tokens):  # the parser drops what is deeper
        html = f"<pre>{escape(text[:MAX_CHARACTERS])}</pre>"
    unused = {str(n): formula for n, formula in enumerate(formulas)}
    html = nh3.clean(
        re.sub(rf"{SLOT}(\d+){SLOT}", lambda slot: unused.pop(slot[1], ""), html),
        tags=set(TAGS.split()),
        attributes={"*": set(), "img": {"src"}, "ol": {"start"}}
        | {tag: set(MATH_ATTRIBUTES.split()) for tag in TAGS.split() if tag.startswith("m")},
    )
    if len(text) > MAX_CHARACTERS:
        html += f"<p><mark>[cut after {MAX_CHARACTERS:,} characters]</mark></p>"
    return html


@lru_cache(maxsize=1024)
def _mathml(latex: str, display: str) -> str:
    """The formula as MathML, or as its source where that cannot be done."""
    source = f"<code>{escape(latex)}</code>"
    if MACRO.search(latex):  # a few nested definitions expand without bound
        return source
    latex = ALIGNMENT.sub(r"\\\1{align*}", latex)
    if "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        latex = rf"\begin{{align*}}{latex}\end{{align*}}"
    try:
        # Its own `convert` unescapes everything, and so loses what follows < in \text{a<b}.
        return tostring(convert_to_element(latex, display=display), "unicode").replace(
            "&amp;#x", "&#x"
        )
    except Exception:  # latex2mathml's errors share no base class
        return source


def _typed_tag(state: StateInline, silent: bool) -> bool:
    found = TYPED_TAG.match(state.src, state.pos)
    if found:
        if not silent:
            state.push("html_inline", "", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


def _image(_: RendererHTML, tokens: Sequence[Token], index: int, *__: object) -> str:
    return f'<img src="{escape(str(tokens[index].attrs["src"]))}">'


# Links stay text, and indented lines stay prose: students indent their proofs.
_parser = MarkdownIt("js-default", {"maxNesting": MAX_NESTING})
_parser.disable(["link", "autolink", "reference", "code"])
_parser.inline.ruler.before("entity", "typed_tag", _typed_tag)
_parser.add_render_rule("image", _image)
