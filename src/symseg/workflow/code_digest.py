"""A digest of the code that a script uses, so that a rule reruns when that code changes.

It follows the script's imports through the package, with late imports and the modules that a table
names. It covers:

- each module's syntax tree, so comments, docstrings and layout don't count;
- data files that lie in the package and whose name a module spells out;
- the installed version of each third-party package that is imported.
"""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import NamedTuple

from symseg.core.digest import file_digest

PACKAGE = Path(__file__).parents[1]
# Looking a name up scans every installed package, so those that we import ourselves are given.
_DISTRIBUTIONS = {"bs4": "beautifulsoup4", "sklearn": "scikit-learn", "yaml": "pyyaml"}
# These run the job but can't change its result.
_PLUMBING = {"snakemake", "tqdm"}
_MODULE_NAME = re.compile(rf"{PACKAGE.name}(\.\w+)+")


class _Source(NamedTuple):
    digest: str
    imports: frozenset[str]
    strings: frozenset[str]


class CodeDigests:
    def __init__(self, scripts: Path, package: Path = PACKAGE) -> None:
        self._scripts = scripts
        self._package = package
        self._parse, self._version = cache(_parse), cache(_version)
        self._data_files = [
            path
            for path in sorted(package.rglob("*.*"))
            if path.is_file() and path.suffix not in (".py", ".pyc", ".nbi", ".nbc")
        ]

    def __call__(self, script: str, *modules: str) -> str:
        """`modules` names those that the script loads by name, or a `module:function`."""
        parts = self.parts(script, *modules)
        return hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()

    def parts(self, script: str, *modules: str) -> dict[str, str]:
        """The digest or version of everything that the script depends on, by name."""
        entry = self._parse(self._scripts / f"{script}.py")
        parts = {"script": entry.digest}
        strings = set(entry.strings)
        pending = [*entry.imports, *(_module_of(name) for name in modules)]
        folders = [Path(name.rpartition(":")[0]).parent for name in modules if ":" in name]
        while pending:
            name = pending.pop()
            top = name.partition(".")[0]
            homes = [self._package.parent] if top == self._package.name else folders
            path = _first_path(homes, name)
            if not (path or _first_path(homes, top)):
                if top not in sys.stdlib_module_names and top not in _PLUMBING:
                    parts[top] = self._version(top)
            elif name not in parts and path:
                source = self._parse(path)
                parts[name] = source.digest
                strings |= source.strings
                if top != self._package.name:  # such as the weights of a user's own method
                    places = (os.curdir, path.parent, path.parent.parent)
                    named = (os.path.join(at, text) for at in places for text in source.strings)
                    files = filter(os.path.isfile, named)
                    parts |= {f"file {digest}": digest for digest in map(file_digest, files)}
                # A table may name the modules that it imports.
                pending += filter(_MODULE_NAME.fullmatch, source.strings)
                parent = name.rpartition(".")[0] or name
                anchor = name if path.stem == "__init__" else parent
                pending += [parent, *(util.resolve_name(other, anchor) for other in source.imports)]
        names = {string.rpartition("/")[2] for string in strings}
        for path in self._data_files:
            if path.name in names:
                parts[path.relative_to(self._package).as_posix()] = file_digest(path)
        return parts


def _module_of(name: str) -> str:
    module = name.rpartition(":")[0] or name
    return Path(module).stem if module.endswith(".py") else module


def _first_path(folders: list[Path], name: str) -> Path | None:
    bases = [folder.joinpath(*name.split(".")) for folder in folders]
    candidates = (
        path for base in bases for path in (base / "__init__.py", base.with_suffix(".py"))
    )
    return next((path for path in candidates if path.is_file()), None)


def _version(package: str) -> str:
    """A missing package must fail only the job that imports it, when that job runs."""
    try:
        return metadata.version(_DISTRIBUTIONS.get(package, package))
    except metadata.PackageNotFoundError:
        if not (spec := util.find_spec(package)):
            return "not installed"
    if names := metadata.packages_distributions().get(package):
        return " ".join(metadata.version(name) for name in sorted(set(names)))
    # The user's own code has no version.
    folders = map(Path, spec.submodule_search_locations or ())
    files = sorted(str(file) for folder in folders for file in folder.rglob("*.py"))
    return " ".join(map(file_digest, files or filter(None, [spec.origin])))


def _parse(path: Path) -> _Source:
    tree = ast.parse(path.read_bytes(), path)
    imports: set[str] = set()
    strings: set[str] = set()
    for node in _executed_nodes(tree):
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            # An imported name may itself be a module.
            dots, module = "." * node.level, node.module or ""
            imports.add(dots + module)
            imports.update(dots + f"{module}.{alias.name}".lstrip(".") for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            strings.add(node.value)
    digest = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    return _Source(digest, frozenset(imports), frozenset(strings))


def _executed_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    """Walk the tree, first dropping from it the docstrings and the imports for type checkers."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_inert(statement)]
        pending += ast.iter_child_nodes(node)
        yield node


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
            return True
    return False
