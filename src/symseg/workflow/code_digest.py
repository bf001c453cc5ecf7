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
from collections.abc import Iterable
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any, NamedTuple

from symseg.core.digest import file_digest
from symseg.core.garbage import collection_paused

PACKAGE = Path(__file__).parents[1]
# Looking a name up scans every installed package, so those that we import ourselves are given.
_DISTRIBUTIONS = {
    "bs4": "beautifulsoup4",
    "PIL": "pillow",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# These run the job but can't change its result.
_PLUMBING = {"snakemake", "tqdm"}
_DEFINITIONS = (ast.Module, ast.ClassDef, ast.FunctionDef)
_MODULE_NAME = re.compile(rf"{PACKAGE.name}(\.\w+)+")


class _Source(NamedTuple):
    digest: str
    imports: frozenset[str]
    strings: frozenset[str]


class CodeDigests:
    def __init__(self, scripts: Path, package: Path = PACKAGE) -> None:
        self._scripts = scripts
        self._package = package
        # Every call of Snakemake digests all its rules, which share most of their modules.
        self._parse, self._version = cache(_parse), cache(_version)
        self._find, self._file_digest = cache(_first_path), cache(file_digest)
        self._data_files = [
            path
            for path in sorted(package.rglob("*.*"))
            if path.is_file() and path.suffix not in (".py", ".pyc", ".nbi", ".nbc")
        ]

    def __call__(self, script: str, *modules: str) -> str:
        """`modules` names those that the script loads by name, or a `module:function`."""
        parts = self.parts(script, *modules)
        return hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()

    @collection_paused()
    def parts(self, script: str, *modules: str) -> dict[str, str]:
        """The digest or version of everything that the script depends on, by name."""
        entry = self._parse(self._scripts / f"{script}.py", "")
        parts, strings = {"script": entry.digest}, set(entry.strings)
        pending = {*entry.imports, *map(_module_of, modules)}
        ours = (str(self._package.parent),)
        theirs = tuple(os.path.dirname(name.rpartition(":")[0]) for name in modules if ":" in name)
        seen = set(pending)
        while pending:
            name = pending.pop()
            top = name.partition(".")[0]
            homes = ours if top == self._package.name else theirs
            if path := self._find(homes, name):
                source = self._parse(path, name)
                parts[name] = source.digest
                strings |= source.strings
                if homes is theirs:
                    parts |= _named_files(path, source.strings)
                pending |= source.imports - seen
                seen |= source.imports
            elif not (top in sys.stdlib_module_names or top in _PLUMBING or self._find(homes, top)):
                parts[top] = self._version(top)
        names = {string.rpartition("/")[2] for string in strings}
        for path in self._data_files:
            if path.name in names:
                parts[path.relative_to(self._package).as_posix()] = self._file_digest(path)
        return parts


def _named_files(module: Path, strings: Iterable[str]) -> dict[str, str]:
    """Such as the weights of a user's own method."""
    places = (os.curdir, module.parent, module.parent.parent)
    files = filter(os.path.isfile, (os.path.join(at, text) for text in strings for at in places))
    return {f"file {digest}": digest for digest in map(file_digest, files)}


def _module_of(name: str) -> str:
    module = name.rpartition(":")[0] or name
    return Path(module).stem if module.endswith(".py") else module


def _first_path(folders: tuple[str, ...], name: str) -> Path | None:
    bases = [os.path.join(folder, *name.split(".")) for folder in folders]
    candidates = (base + end for base in bases for end in (f"{os.sep}__init__.py", ".py"))
    return next(map(Path, filter(os.path.isfile, candidates)), None)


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


def _parse(path: Path, name: str) -> _Source:
    """`name` is that of the module, or empty for a script."""
    imports: set[str] = set()
    strings: set[str] = set()
    words: list[Any] = []
    for item in _flattened(ast.parse(path.read_bytes(), path)):
        kind = type(item)
        words.append(kind.__name__ if isinstance(item, ast.AST) else item)
        if kind is ast.Constant and isinstance(item.value, str):
            strings.add(item.value)
        elif kind is ast.Import:
            imports.update(alias.name for alias in item.names)
        elif kind is ast.ImportFrom:
            # An imported name may itself be a module.
            dots, module = "." * item.level, item.module or ""
            imports.add(dots + module)
            imports.update(dots + f"{module}.{alias.name}".lstrip(".") for alias in item.names)
    if name:
        parent = name.rpartition(".")[0] or name
        anchor = name if path.stem == "__init__" else parent
        imports = {parent, *(util.resolve_name(other, anchor) for other in imports)}
        # A table may name the modules that it imports.
        imports.update(filter(_MODULE_NAME.fullmatch, strings))
    digest = hashlib.sha256(ascii(words).encode()).hexdigest()
    return _Source(digest, frozenset(imports), frozenset(strings))


def _flattened(tree: ast.AST) -> list[Any]:
    """The nodes and their values, less docstrings and the imports for type checkers.

    The length of each list is among them, so that no two trees give the same.
    """
    items: list[Any] = [tree]
    for item in items:  # which grows as it is read
        if isinstance(item, ast.AST):
            if isinstance(item, _DEFINITIONS):
                item.body = [statement for statement in item.body if not _is_inert(statement)]
            for field in item._fields:
                value = getattr(item, field)
                items += [len(value), *value] if type(value) is list else [value]
    return items


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
            return True
    return False
