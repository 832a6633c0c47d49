"""Tells from a notebook's source that calling its functions changes nothing in it."""

import ast
import symtable
from collections.abc import Iterable, Iterator

from nbviva.course import code

# Calls that reach beyond their arguments, whatever those are.
REACHING = {"eval", "exec", "globals", "setattr", "vars", "__import__", "get_ipython", "open"}
LIBRARIES = {"numpy", "math", "scipy", "itertools", "typing", "collections"}


def is_pure(sources: Iterable[str]) -> bool:
    """Whether its functions use only their arguments, each other and numerical libraries."""
    functions: list[ast.AST] = []
    impure = {*REACHING}
    for source in sources:
        tree = code.parse(source)
        if tree is None or "%run" in source or "import *" in source:
            return False
        for node in code.top_level(tree):
            match node:
                case ast.FunctionDef(decorator_list=[]) | ast.Lambda():
                    functions.append(node)
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    return False
                case ast.Import() | ast.ImportFrom() if not is_numerical(node):
                    impure.update(code.bound_by(node))
                case ast.Name(id=name, ctx=ast.Store()):
                    impure.add(name)
    return all(keeps_to_itself(function, impure) for function in functions)


def is_numerical(node: ast.Import | ast.ImportFrom) -> bool:
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return all(x.partition(".")[0] in LIBRARIES for x in modules or (a.name for a in node.names))


def keeps_to_itself(function: ast.AST, impure: set[str]) -> bool:
    for node in ast.walk(function):
        match node:
            case ast.Global() | ast.Attribute(ctx=ast.Store() | ast.Del()):
                return False
            case ast.Import() | ast.ImportFrom() if not is_numerical(node):
                return False
            case ast.arguments(defaults=given) if not all(type(x) is ast.Constant for x in given):
                return False
    try:
        scope = symtable.symtable(ast.unparse(function), "", "exec")
    except (SyntaxError, RecursionError):
        return False
    return not impure.intersection(globals_in(scope))


def globals_in(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (x.get_name() for x in scope.get_symbols() if x.is_global() and x.is_referenced())
    for inner in scope.get_children():
        yield from globals_in(inner)
