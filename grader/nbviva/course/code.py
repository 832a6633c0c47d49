"""What a cell's source says about names, without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

LONGEST = 2**18  # a longer cell is data, and its tree would fill the memory
TIMED = re.compile(r"^([ \t]*)%time +", re.M)
MAGIC = re.compile(r"^([ \t]*)(?:[%!]|pip +install).*$", re.M)
BINDING = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=(?!=))", re.M)

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Names:
    binds: frozenset[str]  # at the top level
    defines: frozenset[str]  # those of them that are functions or classes
    reads: frozenset[str]


@lru_cache(maxsize=256)
def parse(source: str) -> ast.Module | None:
    """The cell's tree with magics passed over, or None if it is not Python."""
    if len(source) > LONGEST:
        return None
    for text in (source, MAGIC.sub(r"\1pass", TIMED.sub(r"\1", source))):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


@lru_cache(maxsize=512)
def names(source: str) -> Names:
    tree = parse(source)
    if tree is None:
        found = BINDING.findall(source)
        defines = frozenset(name for name, _ in found if name)
        return Names(defines | {name for _, name in found if name}, defines, frozenset())
    binds = frozenset(name for statement in tree.body for name in bound_by(statement))
    defines = frozenset(node.name for node in top_level(tree) if isinstance(node, Definition))
    return Names(binds, defines, read_by(tree))


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and what lies in it, but for the insides of functions, classes and comprehensions."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, Definition | ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))


def bound_by(statement: ast.AST) -> Iterator[str]:
    for node in top_level(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name


def read_by(tree: ast.AST) -> frozenset[str]:
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return frozenset(node.id for node in found if isinstance(node.ctx, ast.Load))


def statements(source: str) -> list[ast.stmt]:
    return tree.body if (tree := parse(source)) else []


def first_line(statement: ast.stmt) -> int:
    """Where a statement starts, counting its decorators."""
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def assignments(statement: ast.stmt) -> Iterator[tuple[ast.Name, ast.expr]]:
    """Each `name = value`, also as a part of `a, b = 1, 2`."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            pairs = list(zip(targets, values, strict=False))
        case ast.Assign(targets=targets, value=value):
            pairs = [(target, value) for target in targets]
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            pairs = [(target, value)]
        case _:
            pairs = []
    return ((target, value) for target, value in pairs if isinstance(target, ast.Name))
