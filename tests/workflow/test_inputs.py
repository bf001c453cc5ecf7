"""What the workflow takes from its user: configs, folders and methods."""

import importlib
from importlib import metadata
from pathlib import Path

import pytest
from projects import ROOT
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import WorkflowError
from tunes import put, run

from symseg.cli.run import snakemake_arguments
from symseg.workflow.code_digest import CodeDigests
from symseg.workflow.config import DEFAULTS, resolve_config
from symseg.workflow.config_files import read_config
from symseg.workflow.data_digest import data_digest

pytestmark = pytest.mark.usefixtures("here")


def resolved(config, root=ROOT):
    resolve_config(config, root)
    return config


def test_config_yaml_shows_the_defaults():
    assert read_config(ROOT / "config.yaml") == read_config(DEFAULTS)


@pytest.mark.parametrize("text", ["", "# later\n", "phrases:\n", "phrases:\n  model:\n  epochs:\n"])
def test_an_empty_config_means_the_defaults(here, text):
    (here / "config").symlink_to(ROOT / "config")
    put(here, {"config.yaml": text})
    assert resolved({}, here) == resolved({})
    assert resolved(load_configfile(snakemake_arguments([])[1])) == resolved({})


def test_null_is_kept_where_it_is_a_setting(here):
    (here / "config").symlink_to(ROOT / "config")
    put(here, {"config.yaml": "phrases: {max_songs: 5}"})
    assert resolved({"phrases": {"max_songs": None}}, here)["phrases"]["max_songs"] is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_config_is_read_as_windows_saves_it(here, encoding):
    put(here, {"config.yaml": "sections:\r\n  own_midi: Stücke\r\n".encode(encoding)})
    assert load_configfile(snakemake_arguments([])[1]) == {"sections": {"own_midi": "Stücke"}}


@pytest.mark.parametrize(("text", "cause"), [("a:\n\tb: 1", "line 2"), ("- a", "key: value")])
def test_a_broken_config_is_named(here, text, cause):
    (here / "config").symlink_to(ROOT / "config")
    put(here, {"config.yaml": text})
    with pytest.raises(WorkflowError, match=rf"(?s)config\.yaml: .*{cause}"):
        resolved({}, here)


def test_symseg_run_names_a_broken_config_in_one_line(capfd, here, monkeypatch):
    monkeypatch.setattr("os.execv", None)  # which would replace this process
    put(here, {"config.yaml": "a: ["})
    done = run(capfd, "run")
    assert done.code == 2 and done.err.startswith("symseg: config.yaml: not valid YAML")


@pytest.mark.parametrize(
    ("key", "added", "counts"),
    [
        ("music", "elsewhere/new.abc", True),
        ("music", "own/more.zip", True),
        ("music", "own/.DS_Store", False),
        ("music", "own/.trash/old.abc", False),
        ("music", "own/notes.txt", False),
        ("own_midi", "own/new.abc", False),
        ("labels", "elsewhere/a.lab", True),
    ],
)
def test_a_folders_digest_covers_just_the_files_that_are_read(here, key, added, counts):
    put(here, {"own/a.mid": "a", "elsewhere/b.mid": "b"})
    Path("own/linked").symlink_to(here / "elsewhere")
    Path("elsewhere/back").symlink_to(here / "own")
    before = data_digest("own", key)
    put(here, {added: "new"})
    assert (data_digest("own", key) != before) == counts


def test_a_method_may_import_anything(here, monkeypatch):
    method = "import dateutil.tz, absent_package, own_notes\nfrom . import near\n"
    files = {"lib/__init__.py": "", "lib/method.py": method, "lib/near.py": ""}
    put(here, files | {"job.py": "import lib.method", "own_notes.py": "A = 1"})
    monkeypatch.syspath_prepend(here)
    importlib.invalidate_caches()
    parts = CodeDigests(here, here / "lib").parts("job")
    assert parts["dateutil"] == metadata.version("python-dateutil")
    assert parts["absent_package"] == "not installed"
    assert "lib.near" in parts
    put(here, {"own_notes.py": "A = 2"})
    assert CodeDigests(here, here / "lib").parts("job")["own_notes"] != parts["own_notes"]
