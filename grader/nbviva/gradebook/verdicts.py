"""A result as the totals need it: without cells and answers, but with their fingerprints."""

import hashlib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nbviva.results import Result


class Verdicts(Struct, frozen=True):
    result: Result
    fingerprints: tuple[str, ...]  # one for each check: of all that a marker of it would judge
    work: str  # of everything that the student wrote; empty if nothing could be read
    stamp: str  # of the whole result


def condense(result: Result, helpers: str) -> Verdicts:
    """`helpers` is a fingerprint of the files beside the notebook."""
    sources = [cell.source for cell in result.cells if cell.kind == "code"]
    code = fingerprint(sources, helpers)
    fingerprints = tuple(
        fingerprint(code if check.answer is None else check.answer.strip(), float(check.max_points))
        for check in result.checks
    )
    work = fingerprint([cell.source for cell in result.cells], helpers) if result.cells else ""
    checks = tuple(replace(check, answer=check.answer and "") for check in result.checks)
    brief = replace(result, checks=checks, cells=(), log="")
    return Verdicts(brief, fingerprints, work, fingerprint(result))


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).hexdigest()[:24]
