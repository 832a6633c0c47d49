"""Proposes matches for a notebook that ignores the handout's names."""

from contextlib import suppress

import msgspec

from nbviva.examiner import behaviour
from nbviva.examiner.viva import Viva
from nbviva.kernel.stopped import StoppedError
from nbviva.results import Match

MOST_FUNCTIONS = 50
NO_ANSWER = (StoppedError, AssertionError, msgspec.ValidationError)


def propose_matches(viva: Viva) -> list[Match]:
    """For each missing function, one of the student's own that behaves as it, right or wrong."""
    missing, own = [], {}
    with suppress(*NO_ANSWER), viva.interview() as interview:
        found = interview.ask("functions", "functions")
        own = msgspec.convert(found, dict[str, tuple[list[str], int]])
        notebook = viva.notebook("", interview)
        missing = [name for name in viva.exam.probes if not notebook.defines(name)]
    strays = [name for name in own if name not in viva.exam.known_names][:MOST_FUNCTIONS]
    matches = []
    for name in missing:
        count = behaviour.arity(viva.exam.probes[name])
        fitting = [theirs for theirs in strays if own[theirs][1] <= count <= len(own[theirs][0])]
        for right, theirs in [(right, theirs) for right in (True, False) for theirs in fitting]:
            if (order := order_of(viva, theirs, name, right=right)) is not None:
                text = f"`{theirs}({', '.join(own[theirs][0])})` behaves as `{name}`"
                flaw = "" if right else ", with a known mistake"
                matches.append(Match(name, theirs, order, text + flaw))
                break
    return matches


def order_of(viva: Viva, theirs: str, name: str, *, right: bool) -> tuple[int, ...] | None:
    # Arguments in the wrong order can send a right function into a long loop.
    viva.slow.add(theirs)
    with suppress(*NO_ANSWER), viva.interview() as interview:
        return behaviour.order_like(interview.get(theirs), viva.exam.probes[name], right=right)
    return None
