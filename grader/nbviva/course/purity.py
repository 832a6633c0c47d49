"""Tells from a notebook's source that calling its functions changes nothing in it."""

import ast
import symtable
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nbviva.course import code

# Calls that reach beyond their arguments, whatever those are.
REACHING = {"eval", "exec", "globals", "setattr", "vars", "__import__", "get_ipython", "open"}
LIBRARIES = {"numpy", "math", "scipy", "itertools", "typing", "collections"}


def is_pure(sources: Iterable[str]) -> bool:
    """Whether its functions use only their arguments, each other and numerical libraries."""
    cells = [*map(state_and_needs, sources)]
    state = REACHING.union(*(names for names, _ in cells))
    return all(needs is not None and state.isdisjoint(needs) for _, needs in cells)


@lru_cache(maxsize=256)
def state_and_needs(source: str) -> tuple[set[str], set[str] | None]:
    """The names that may hold state, and the globals that its functions read: None in doubt."""
    state, needs = set[str](), set[str]()
    if (tree := code.parse(source)) is None or "%run" in source or "import *" in source:
        return state, None
    for node in code.top_level(tree):
        match node:
            case ast.FunctionDef(decorator_list=[]) | ast.Lambda() if keeps_to_itself(node):
                try:
                    needs.update(globals_in(symtable.symtable(ast.unparse(node), "", "exec")))
                except (SyntaxError, RecursionError):
                    return state, None
            case ast.FunctionDef() | ast.Lambda() | ast.AsyncFunctionDef() | ast.ClassDef():
                return state, None
            case ast.Import() | ast.ImportFrom() if not is_numerical(node):
                state.update(code.bound_by(node))
            case ast.Name(id=name, ctx=ast.Store()):
                state.add(name)
    return state, needs


def is_numerical(node: ast.Import | ast.ImportFrom) -> bool:
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return all(x.partition(".")[0] in LIBRARIES for x in modules or (a.name for a in node.names))


def keeps_to_itself(function: ast.AST) -> bool:
    for node in ast.walk(function):
        match node:
            case ast.Global() | ast.Attribute(ctx=ast.Store() | ast.Del()):
                return False
            case ast.Import() | ast.ImportFrom() if not is_numerical(node):
                return False
            case ast.arguments(defaults=given) if not all(type(x) is ast.Constant for x in given):
                return False
    return True


def globals_in(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (x.get_name() for x in scope.get_symbols() if x.is_global() and x.is_referenced())
    for inner in scope.get_children():
        yield from globals_in(inner)
