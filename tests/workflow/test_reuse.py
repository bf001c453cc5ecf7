"""The workflow from another folder, as a module, and on changing data."""

import os

import pytest
from folk_songs import essen_archive, kern_song
from projects import Project
from tunes import put

from symseg.corpora.archives import archive_digest

MODULE = """
configfile: "{settings}"

module symseg:
    snakefile: "{snakefile}"
    config: config
    prefix: "music"

use rule * from symseg as symseg_*
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "checkout")


def test_it_runs_from_another_folder_on_the_tunes_in_music21(project, tmp_path):
    elsewhere = tmp_path / "my études"
    elsewhere.mkdir()
    project.run("results/table1.csv", "--snakefile", project.folder / "Snakefile", cwd=elsewhere)
    assert "Essen, ABC edition" in (elsewhere / "results" / "table1.csv").read_text()
    assert not (project.folder / "results").exists()


def test_it_runs_as_a_module(project, tmp_path):
    paths = {
        "settings": project.folder / "settings.json",
        "snakefile": project.folder / "Snakefile",
    }
    (tmp_path / "Snakefile").write_text(MODULE.format(**paths))
    targets = ["music/results/table1.csv", "music/results/sections/demo/table6_1.csv"]
    project.call(["snakemake", "--cores", "1", *targets], cwd=tmp_path)
    assert all((tmp_path / target).stat().st_size for target in targets)
    assert "symseg_train_lstm" in project.call(["snakemake", "-n", "symseg_all"], cwd=tmp_path)


def test_a_changed_archive_is_noticed_even_with_its_old_time(project, tmp_path):
    archive = tmp_path / "essen-folksong-collection.tar.gz"
    archive.write_bytes(essen_archive())
    essen = {"sha256": archive_digest(archive, ["*.krn"])}
    data = {"local_folder": str(tmp_path), "archives": {"essen": essen}}
    project.configure(phrases={"edition": "kern"}, data=data)
    project.run("results/table1.csv")
    archive.touch()
    assert not project.planned("results/table1.csv")

    before = archive.stat()
    archive.write_bytes(essen_archive(songs=300))
    os.utime(archive, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "wrong checksum" in project.run("results/table1.csv", check=False)
    project.configure(data={"archives": {"essen": {"sha256": archive_digest(archive, ["*.krn"])}}})
    project.run("results/table1.csv")
    assert sum(int(row["songs"]) for row in project.table("table1.csv")) == 300


def test_a_changed_user_folder_is_noticed(project, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "first.mid").write_bytes(b"not MIDI")
    project.configure(sections={"own_midi": str(tmp_path / "mine")})
    target = "results/sections/own/filter_report.csv"
    project.run(target)
    (tmp_path / "mine" / "first.mid").touch()
    assert not project.planned(target)
    (tmp_path / "mine" / "second.mid").write_bytes(b"nor this")
    project.run(target)
    assert len(project.table("sections/own/filter_report.csv")) == 2


def test_a_users_labelled_folder_gets_its_leaderboards(project, tmp_path):
    songs = {f"{number}.krn": kern_song(number) for number in range(20)}
    put(tmp_path / "mine", songs | {"bad.krn": "junk"})
    project.configure(user={"phrases": {"music": str(tmp_path / "mine")}})
    scores = "work/phrases/user_phrases/scores.csv"
    project.run("results/phrases/user_phrases/phrases_leaderboard.csv", f"results/{scores}")
    files = {row["piece"]: row for row in project.table("phrases/user_phrases/user_files.csv")}
    assert files[str(tmp_path / "mine" / "bad.krn")]["split"] == "skipped"
    tested = str(sum(row["split"] == "test" for row in files.values()))
    rows = [row for row in project.table(scores) if row["method"] == "supervised"]
    assert {(row["model"], row["split"], row["pieces"]) for row in rows} == {
        ("shipped", "test", tested),
        ("shipped", "all", "20"),
        ("trained on user_phrases", "test", tested),
    }
    own = project.table("phrases/user_phrases/phrases_leaderboard.csv")
    assert {row["model"] for row in own} == {"", "trained on user_phrases"}
    assert (project.folder / "results/phrases/user_phrases/supervised.safetensors").exists()


def test_a_bad_config_is_named_before_any_job_starts(project):
    output = project.run("--config", "phrases={sedes: [1], epochs: none}", check=False)
    assert "phrases.sedes: unknown key; did you mean 'seeds'?" in output
    assert "phrases.epochs: 'none' is not of type 'integer'" in output
    assert not (project.folder / "results").exists()
