"""Finds the names whose values were typed in. In doubt, a value counts as computed."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from nbviva.course import code

CASTS = {
    "float",
    "int",
    "list",
    "tuple",
    "dict",
    "round",
    "array",
    "asarray",
    "float64",
    "DataFrame",
}
MODULES = {"np", "numpy", "pd", "pandas"}


@lru_cache(maxsize=2)
def typed_in(sources: tuple[str, ...]) -> set[str]:
    statements = [statement for source in sources for statement in code.statements(source)]
    typed: set[str] = set()
    blank: set[str] = set()  # arrays that nothing has been stored in yet
    for statement in statements:
        literal = {
            target.id for target, value in code.assignments(statement) if is_literal(value, typed)
        }
        match statement:
            case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))], value=value):
                literal |= {name} if name in typed | blank and is_literal(value, typed) else set()
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call):
                blank |= {name} if called(call) in ("zeros", "empty") else set()
        changed = {*changed_by(statement)}
        blank -= changed
        typed = (typed - {*code.bound_by(statement), *changed}) | literal
    # A function may be called at any time.
    functions = (s for s in statements if isinstance(s, code.Definition))
    return typed - {name for function in functions for name in changed_by(function)}


def is_literal(value: ast.expr, typed: set[str]) -> bool:
    """Made of constants and typed names, and no blank such as `[]` or `[[0] * 4]` to be filled."""
    nodes = list(ast.walk(value))
    calls = {called(node) for node in nodes if isinstance(node, ast.Call)}
    reads = code.read_by(value)
    filled = reads & typed or any(
        isinstance(node, ast.Constant) and node.value and not is_count(node, nodes)
        for node in nodes
    )
    return bool(filled) and calls <= CASTS and reads <= typed | CASTS | MODULES


def is_count(constant: ast.Constant, nodes: list[ast.AST]) -> bool:
    repeats = (n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.left, ast.List))
    return any(repeat.right is constant for repeat in repeats)


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def changed_by(statement: ast.stmt) -> Iterator[str]:
    """The names whose values the statement may change in place."""
    for node in ast.walk(statement):
        match node:
            case ast.Global(names=names):
                yield from names
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield from code.read_by(node.value)
            case ast.Call(func=ast.Attribute(attr="append" | "extend" | "insert" | "update")):
                yield from code.read_by(node.func)
