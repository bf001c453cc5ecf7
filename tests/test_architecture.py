"""The rules of docs/architecture.md."""

import ast
import json
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from projects import ROOT, Project

PACKAGE = ROOT / "src" / "symseg"
FLOORS = [
    ("piece",),
    ("segmentation",),
    ("core",),
    ("methods",),
    ("formats",),
    ("prepare",),
    ("corpora",),
    ("phrases", "sections", "beats"),
    ("evaluation",),
    ("results",),
    ("studies",),
    ("api",),
    ("workflow",),
    ("cli",),
    ("__init__", "__main__"),
]
HEIGHT = {name: height for height, names in enumerate(FLOORS) for name in names}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """Late imports count too."""
    names = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
    return {name[7:] for name in names if name.startswith("symseg.")} & set(TREES)


def test_a_floor_uses_only_those_below_it():
    upwards = [
        (module, other)
        for module in TREES
        for other in imports(module)
        if (top := module.split(".")[0]) != (used := other.split(".")[0])
        and HEIGHT[used] >= HEIGHT[top]
    ]
    assert upwards == []


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: imports(module) for module in TREES}).static_order()
    assert set(order) == set(TREES)


def test_no_two_classes_share_a_name():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """A checkout with the page's examples: each is a file, or a line for a table."""
    project = Project(tmp_path_factory.mktemp("extended"))
    project.copy_package()
    page = (ROOT / "docs" / "architecture.md").read_text()
    for block in page.split("```python\n# ")[1:]:
        place, code = block.partition("```")[0].split("\n", 1)
        path, _, table = place.partition(", in ")
        if table:
            project.edit(path, f"{table} = {{\n", f"{table} = {{\n{code}")
        else:
            (project.folder / path).write_text(code)
    return project


def test_the_pages_method_and_formats_work_together(extended):
    (extended.folder / "tune.keys").write_text("60 62 72 71 60")
    command = "-m symseg phrases tune.keys --method leaps --format jsonl,txt --quiet"
    boundaries = json.loads(extended.call([sys.executable, *command.split()]))["boundaries"]
    assert [boundary["note"] for boundary in boundaries] == [2, 4]
    assert (extended.folder / "tune.phrases.txt").read_text().startswith("Phrase 1 starts at 0")


def test_the_pages_corpus_and_a_users_function_reach_the_leaderboard(extended):
    (extended.folder / "mine.py").write_text("def none(piece):\n    return []\n")
    settings = {"corpora": ["hymns"], "methods": {"phrases": ["mine:none"]}, "trained": []}
    extended.configure(leaderboard=settings)
    target = "results/work/phrases/hymns/scores.csv"
    extended.run(target)
    rows = {row["method"]: row for row in extended.table(target.removeprefix("results/"))}
    assert {"leaps", "rests", "supervised"} < set(rows) and rows["mine:none"]["recall"] == "0.00"
    assert float(rows["leaps"]["f_score"]) == 100
    (extended.folder / "mine.py").write_text("def none(piece):\n    return [1]\n")
    assert extended.planned(target) == {"predict": 1, "score_corpus": 1}
