"""Finds the names whose values were typed in. In doubt, a value counts as computed."""

import ast
from functools import lru_cache

from nbviva.course import code

# Calls that make a value out of their arguments' numbers, and find nothing out.
MAKERS = """float int list tuple dict round array asarray matrix float64 DataFrame Series reshape
    ones full eye identity diag repeat tile sqrt"""
IN_PLACE = ("append", "extend", "insert", "update", "fill")
HARMLESS = {*MAKERS.split(), "np", "numpy", "math", "pd", "pandas"}


@lru_cache(maxsize=2)
def typed_in(sources: tuple[str, ...]) -> set[str]:
    statements = [statement for source in sources for statement in code.statements(source)]
    functions = [s for s in statements if isinstance(s, code.Definition)]
    own = (s for s in statements if not isinstance(s, ast.Import | ast.ImportFrom))
    taken = {name for s in own for name in code.bound_by(s)}  # such as the student's `matrix`
    typed: set[str] = set()
    blank: set[str] = set()  # arrays that nothing has been stored in yet
    for statement in statements:
        computed = taken - typed
        assigned = code.assignments(statement)
        literal = {target.id for target, value in assigned if is_literal(value, typed, computed)}
        match statement:
            case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))], value=value):
                if name in typed | blank and is_literal(value, typed, computed):
                    literal.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call):
                blank |= {name} if called(call) in ("zeros", "empty") else set()
        changed = changed_by(statement) | handed_to(functions, statement)
        blank -= changed
        typed = (typed - {*code.bound_by(statement), *changed}) | literal
    # A function may be called at any time.
    return typed.difference(*map(changed_by, functions))


def is_literal(value: ast.expr, typed: set[str], computed: set[str]) -> bool:
    """Made of constants and typed names, and no blank such as `[]` or `[[0] * 4]` to be filled."""
    nodes, reads = list(ast.walk(value)), code.read_by(value)
    calls = {called(node) for node in nodes if isinstance(node, ast.Call)}
    if any(isinstance(node, ast.MatMult) for node in nodes):  # on points that the handout types
        return False
    filled = reads & typed or any(
        isinstance(node, ast.Constant) and node.value and not is_count(node, nodes)
        for node in nodes
    )
    return bool(filled) and calls <= HARMLESS and reads <= typed | (HARMLESS - computed)


def is_count(constant: ast.Constant, nodes: list[ast.AST]) -> bool:
    repeats = (n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.left, ast.List))
    return any(repeat.right is constant for repeat in repeats)


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


@lru_cache(maxsize=1024)
def changed_by(statement: ast.stmt) -> frozenset[str]:
    """The names whose values the statement may change in place."""
    changed: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Global(names=names):
                changed.update(names)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed |= code.read_by(node.value)
            case ast.keyword(arg="out"):
                changed |= code.read_by(node.value)
            case ast.Call(func=ast.Attribute(attr=method)) if method in IN_PLACE:
                changed |= code.read_by(node.func)
            case ast.Call(func=ast.Attribute(attr="at" | "copyto" | "put"), args=[target, *_]):
                changed |= code.read_by(target)
            case ast.For() if any(changed_by(s) & {*code.bound_by(node.target)} for s in node.body):
                changed |= code.read_by(node.iter)  # through its rows
    return frozenset(changed)


def handed_to(functions: list[code.Definition], statement: ast.stmt) -> set[str]:
    """The names that go to a function of the notebook's which may change an argument in place."""
    calls = (node for node in code.top_level(statement) if isinstance(node, ast.Call))
    own = [(call, f) for call in calls for f in functions if f.name == called(call)]
    return {name for call, f in own if changes_argument(f) for name in code.read_by(call)}


def changes_argument(function: code.Definition) -> bool:
    nodes = list(ast.walk(function))
    augmented = (
        getattr(node.target, "id", "") for node in nodes if isinstance(node, ast.AugAssign)
    )
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return not parameters.isdisjoint([*augmented, *changed_by(function)])
