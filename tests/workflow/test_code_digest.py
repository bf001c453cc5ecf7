import re

import numpy
import pytest
from projects import ROOT

import symseg
from symseg.workflow.code_digest import CodeDigests

FILES = {
    "job.py": "from lib.used import run\n",
    "lib/__init__.py": "",
    "lib/used.py": '"""Text."""\nimport numpy\ndef run():\n    from lib.deep import late\n',
    "lib/deep/__init__.py": "",
    "lib/deep/late.py": 'MODEL = "weights.bin"\n',
    "lib/deep/weights.bin": "1",
    "lib/unused.py": "SIZE = 1\n",
    "lib/unused.bin": "1",
}


@pytest.fixture
def digests(tmp_path):
    def write(changes):
        for name, text in (FILES | changes).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return CodeDigests(tmp_path, tmp_path / "lib")

    return write


@pytest.mark.parametrize(
    "name", ["job.py", "lib/used.py", "lib/deep/late.py", "lib/deep/weights.bin", "lib/__init__.py"]
)
def test_an_edit_to_anything_in_use_changes_the_digest(digests, name):
    assert digests({})("job") != digests({name: FILES[name] + "X = 2\n"})("job")


@pytest.mark.parametrize(
    "changes",
    [
        {"lib/unused.py": "SIZE = 2\n"},
        {"lib/unused.bin": "2"},
        {"lib/used.py": FILES["lib/used.py"].replace("Text", "Other") + "\n# remark\n"},
        {"job.py": FILES["job.py"] + "if TYPE_CHECKING:\n    import lib.unused\n"},
    ],
)
def test_other_edits_do_not(digests, changes):
    assert digests({})("job") == digests(changes)("job")


def test_a_module_loaded_by_name_counts_when_it_is_named(digests):
    edited = {"lib/unused.py": "SIZE = 2\n"}
    assert digests({})("job", "lib.unused") != digests(edited)("job", "lib.unused")


def test_the_version_of_an_imported_package_counts(digests):
    assert digests({}).parts("job")["numpy"] == numpy.__version__


def test_no_job_takes_a_lazy_name_from_the_top_package_which_the_digest_could_not_follow():
    files = [*(ROOT / "src").rglob("*.py"), *(ROOT / "workflow_scripts").glob("*.py")]
    for path in files:
        for names in re.findall(r"^ *from symseg import (.*)", path.read_text(), re.MULTILINE):
            assert not set(names.split(", ")) & set(symseg.__all__), path


@pytest.mark.parametrize("name", ["mine.py", "aid.py", "table.txt"])
def test_a_users_method_is_followed_through_its_modules_and_files(
    digests, tmp_path, monkeypatch, name
):
    own = {"mine.py": "import aid\n", "aid.py": "TABLE = 'table.txt'\n", "table.txt": "1\n"}
    far = f"{tmp_path}/mine.py:method"
    assert digests(own)("job", far) != digests(own | {name: own[name] + "X = 2\n"})("job", far)
    monkeypatch.chdir(tmp_path)
    before = digests(own)("job", "mine:method")
    assert before == digests(own)("job", "mine.py:method")
    assert before != digests(own | {name: own[name] + "X = 2\n"})("job", "mine:method")


def test_our_own_imports_are_found_without_a_scan_of_every_package(monkeypatch):
    monkeypatch.delattr("importlib.metadata.packages_distributions")
    digests = CodeDigests(ROOT / "workflow_scripts")
    assert all(digests(path.stem) for path in (ROOT / "workflow_scripts").glob("*.py"))


def test_a_reader_that_only_the_table_of_formats_names_is_covered():
    parts = CodeDigests(ROOT / "workflow_scripts").parts("build_corpus", "symseg.corpora.user")
    assert "symseg.formats.musicxml.reader" in parts
