"""Which corpora, methods and models a config asks for. No method is imported to find out."""

import ast
import re
from dataclasses import asdict
from functools import cache, reduce
from importlib.util import find_spec
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from snakemake.exceptions import WorkflowError

from symseg.corpora.corpus import corpus_table, load_corpus
from symseg.methods import method_table
from symseg.workflow.config_files import Config
from symseg.workflow.data_digest import data_digest

SHIPPED = "shipped"


class Run(NamedTuple):
    method: str
    model: str = SHIPPED  # or the corpus on which the workflow trains it


def default_archives() -> Config:
    """What `data.archives` holds before the config changes it."""
    return {
        name: asdict(archive) | {"members": list(archive.members)}
        for corpus in corpus_table()
        for name, archive in load_corpus(corpus).archives.items()
    }


def slug(method: str) -> str:
    """The method's name in a path, where Windows allows no colon."""
    return re.sub(r"[^\w.]", "-", method)


@cache
def _members(module: str) -> set[str]:
    """The names that a module defines at its top."""
    spec = find_spec(module)
    assert spec and spec.origin
    body = ast.parse(Path(spec.origin).read_bytes()).body
    functions = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    return functions | {ast.unparse(n.targets[0]) for n in body if isinstance(n, ast.Assign)}


class Plan:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._listed = config["leaderboard"]["corpora"]
        # The corpus of each task's study, on which its models are trained.
        self.study = {
            "phrases": f"essen_{config['phrases']['edition']}",
            "sections": config["sections"]["labelled"],
        }
        self._check()

    def _check(self) -> None:
        labelled = [name for name in corpus_table() if any(load_corpus(name).tasks.values())]
        with_sections = [name for name in corpus_table() if "sections" in load_corpus(name).tasks]
        sections = self._config["sections"]
        for key, names, known in (
            ("leaderboard.corpora", self._listed, labelled),
            ("sections.corpora", sections["corpora"], with_sections),
            ("sections.examples", sections["examples"], with_sections),
            ("sections.labelled", [sections["labelled"]], sorted({*labelled} & {*with_sections})),
            ("sections.methods", sections["methods"], list(self.methods("sections").values())),
        ):
            if unknown := [name for name in names if name not in known]:
                raise WorkflowError(
                    f"Invalid config:\n  {key}: '{unknown[0]}' is not one of {', '.join(known)}"
                )

    def methods(self, task: Any) -> dict[str, str]:
        """Ours and those that the config names, by their slugs."""
        named = [*self._config["leaderboard"]["methods"].get(task, ())]
        named += self._config["sections"]["methods"] if task == "sections" else []
        names = [*method_table(task), *(name for name in named if ":" in name)]
        return {slug(name): name for name in names}

    def defining(self, task: Any, member: str) -> list[str]:
        return [name for name, module in method_table(task).items() if member in _members(module)]

    def scored(self) -> list[tuple[str, str]]:
        """Each task and corpus of the leaderboard."""
        users = [f"user_{task}" for task, given in self._config["user"].items() if given["music"]]
        pairs = [
            (task, name)
            for name in dict.fromkeys([*self.study.values(), *self._listed, *users])
            for task, protocol in load_corpus(name).tasks.items()
            if protocol
        ]
        return sorted(pairs, key=lambda pair: [*self.study, pair[0]].index(pair[0]))

    def runs(self, task: str, corpus: str) -> list[Run]:
        needing_model = self.defining(task, "NEEDS_MODEL")
        runs = [Run(name) for name in self.methods(task).values() if name not in needing_model]
        if task not in self._config["leaderboard"]["trained"]:
            return runs
        if load_corpus(corpus).adapts:
            return runs + [Run(name, corpus) for name in self.defining(task, "train")]
        source = self.study[task]
        if load_corpus(source).may_train:
            runs += [Run(name, source) for name in self.defining(task, "fit")]
        # The paper's models are kept clear only of their own corpus's test songs.
        return runs + [Run("ensemble", source)] * (task == "phrases" and corpus == source)

    def held_out(self, task: str, corpus: str) -> list[tuple[str, str]]:
        """The tasks and corpora whose test pieces a model of this corpus must not have met."""
        names = dict.fromkeys([corpus, *([] if load_corpus(corpus).adapts else self._listed)])
        tasks = {name: next(iter(load_corpus(name).tasks)) for name in names} | {corpus: task}
        return [(own, name) for name, own in tasks.items() if own != "beats"]

    def settings(self, corpus: str) -> dict[str, Any]:
        """What the corpus is read with, and a digest of each path among that."""
        described = load_corpus(corpus)
        settings = {name: self._value(key) for name, key in described.settings.items()}
        if described.paths and not settings[described.paths[0]]:
            key = described.settings[described.paths[0]]
            raise WorkflowError(f"The corpus '{corpus}' needs {key}: a folder or an archive.")
        for name in described.paths:
            if settings[name]:
                settings[name] = str(Path(settings[name]).expanduser())
                settings[f"{name}_digest"] = data_digest(settings[name], name)
        return settings

    def data_digests(self, corpora: list[str]) -> dict[str, str]:
        """Of each archive and folder that these corpora read."""
        digests = {}
        for corpus in dict.fromkeys(corpora):
            described, settings = load_corpus(corpus), self.settings(corpus)
            for name in described.archives:
                digests[name] = self._config["data"]["archives"][name]["sha256"]
            for name in filter(settings.get, described.paths):
                path = self._value(described.settings[name])
                # Music and its labels may share a folder.
                key = f"{path} ({name})" if path in digests else path
                digests[key] = settings[f"{name}_digest"]
        return digests

    def _value(self, key: str) -> Any:
        return reduce(getitem, key.split("."), self._config)
