"""Makes one small mechanical change at a time to the functions that students must write."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from nbviva.course import code
from nbviva.course.cells import Cell
from nbviva.course.edits import redefined
from nbviva.course.handout import Handout

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = {"min": "max", "argmin": "argmax", "sum": "mean", "zeros": "ones", "any": "all"}
NAMES = PAIRS | {other: name for name, other in PAIRS.items()}


@dataclass(frozen=True)
class Mutant:
    title: str
    task: str
    cells: list[Cell]


def mutants_of(handout: Handout) -> Iterator[Mutant]:
    """Code that draws is left out: most of its constants are a matter of taste."""
    cells = list(handout.solution)
    for index, (cell, blank) in enumerate(zip(cells, handout.template, strict=True)):
        given = {ast.dump(statement) for statement in code.statements(blank.source)}
        for node in code.statements(cell.source) if cell.kind == "code" else []:
            own = ast.dump(node) not in given and "plt" not in code.read_by(node)
            if cell.task and own and isinstance(node, code.Definition):
                for source in variations(node):
                    changed = redefined(cell, node.name, source)
                    pairs = zip(ast.unparse(node).split("\n"), source.split("\n"), strict=True)
                    line = next(new.strip() for old, new in pairs if old != new)
                    title = f"{cell.task}, {node.name}: {line}"
                    yield Mutant(title, cell.task, [*cells[:index], changed, *cells[index + 1 :]])


def variations(definition: code.Definition) -> Iterator[str]:
    tree = copy.deepcopy(definition)
    for node in body_of(tree):
        for field, value in changes_to(node):
            original = getattr(node, field)
            setattr(node, field, value)
            yield ast.unparse(tree)
            setattr(node, field, original)


def body_of(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run, without signatures, types and messages."""
    yield node
    for field, value in ast.iter_fields(node):
        signature = isinstance(value, ast.arguments) or field in ("returns", "annotation", "exc")
        for child in [] if signature else value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                yield from body_of(child)


def changes_to(node: ast.AST) -> Iterator[tuple[str, object]]:
    """(a field of the node, another value for it)."""
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() | ast.UnaryOp():
            yield from (("op", other()) for other in OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=[first, *rest]):
            yield from (("ops", [other(), *rest]) for other in OPERATORS.get(type(first), []))
        case ast.Constant(value=bool(truth)):
            yield "value", not truth
        case ast.Constant(value=int(number) | float(number)):
            yield from (("value", other) for other in (number + 1, number - 1) if other >= 0)
        case ast.Slice():
            bounds = {"lower": node.lower, "upper": node.upper}
            yield from ((field, plus(x, 1)) for field, x in bounds.items() if is_worked_out(x))
        case ast.Call(func=ast.Name(id="range"), args=[*rest, stop]) if is_worked_out(stop):
            yield from (("args", [*rest, plus(stop, step)]) for step in (1, -1))
        case ast.Attribute(attr=name) if name in NAMES:
            yield "attr", NAMES[name]
        case ast.Name(id=name) if name in NAMES and name != "sum":  # Python has no `mean`
            yield "id", NAMES[name]


def is_worked_out(bound: ast.expr | None) -> bool:
    return bound is not None and not isinstance(bound, ast.Constant)


def plus(bound: ast.expr | None, step: int) -> ast.expr:
    assert bound
    return ast.BinOp(bound, ast.Add() if step > 0 else ast.Sub(), ast.Constant(abs(step)))
