"""One project through a cold run, edits and kills, and a twin that starts with the edits made."""

import json
import os
import re
import shutil
import sys
from copy import deepcopy
from types import SimpleNamespace

import pytest
from cluster import HAS_SLURM, jobs_of, needs_slurm, on_slurm
from file_server import serving
from folk_songs import essen_archive
from projects import SOURCES, Project, jobs_in

from symseg.corpora.archives import archive_digest

PAPER = "src/symseg/phrases/paper"
MODEL = "results/work/essen_kern/models/4-4/seed2.safetensors"
TRAINING = {"search_grid", "train_lstm"}
PEAK_EDIT = (f"{PAPER}/curves.py", "np.maximum(0, rise)", "np.maximum(0, rise - 0.1)")
MODEL_EDIT = (f"{PAPER}/lstm.py", "self.dropout(hidden)", "self.dropout(2 * hidden)")
NEW_SETTINGS = {"phrases": {"seeds": [2], "peaks": {"a": [0.5]}}, "sections": {"penalty": 3}}


@pytest.fixture(scope="module")
def server():
    with serving(essen_archive()) as running:
        yield running


@pytest.fixture(scope="module")
def history(server, tmp_path_factory):
    """Does every step once, and keeps what each one ran and left."""
    folder = tmp_path_factory.mktemp("reruns")
    (folder / "essen.tar.gz").write_bytes(server.data)
    essen = {"url": server.url, "sha256": archive_digest(folder / "essen.tar.gz", ["*.krn"])}
    project = Project(folder / "incremental")
    project.configure(phrases={"edition": "kern", "seeds": [1, 2]})
    project.configure(data={"archives": {"essen": essen}})
    (folder / "cache").mkdir()
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(folder / "cache")
    seen = SimpleNamespace(project=project, jobs={})

    server.faults.append("stall")
    downloads = project.folder / "resources" / "downloads"
    first = project.command("results/table1.csv", "--cache")
    project.kill_at(lambda: any(file.stat().st_size for file in downloads.glob("*.part")), first)
    seen.half_downloaded = [file.suffix for file in downloads.iterdir()], len(server.starts)
    seen.jobs["cold"] = jobs_in(project.call(resuming(cores=2)))
    seen.cold, seen.cold_model = project.results(), (project.folder / MODEL).read_bytes()

    seen.twin = twin = edited(project_like(project, folder / "twin"))
    with twin.running(on_slurm(twin) if HAS_SLURM else twin.command("--cores", 1)) as twins_run:
        seen.touched = run_touched(project)
        seen.jobs |= plans_after_each_change(project)
        seen.jobs["model code"] = edited(project).planned("--cache")
        for name in ("seed2.safetensors", "table4.csv"):
            reached = project.on_first_write(name, "time.sleep(600)") / "written"
            project.kill_at(reached.exists, resuming(cores=1))
        seen.half_written = (project.folder / "results" / "table4.csv").read_text()
        project.call(resuming(cores=2))
        seen.twins_exit_code = twins_run.wait()
    return seen


def resuming(cores):
    arguments = f"ARGS=--cores {cores} --cache --configfile settings.json"
    return ["make", "resume", f"VENV={sys.prefix}", arguments]


def project_like(other, folder):
    project = Project(folder)
    project.configure(**deepcopy(other.config))
    return project


def edited(project):
    project.configure(**NEW_SETTINGS)
    project.edit(*PEAK_EDIT)
    project.edit(*MODEL_EDIT)
    return project


def run_touched(project):
    project.copy_package()
    sources = [project.folder / name for name in (*SOURCES, "src")]
    times = {path: path.stat() for source in sources for path in [source, *source.rglob("*")]}
    for path in times:
        path.touch()
    output = project.run("--cache")
    for path, before in times.items():  # or Numba would compile every kernel again
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return output


def plans_after_each_change(project):
    """Each change is undone before the next."""
    remark = f"{PAPER}/lstm.py", "class Architecture", "# A remark.\nclass Architecture"
    plans = {}
    for name, (path, old, new) in {"remark": remark, "peak code": PEAK_EDIT}.items():
        project.edit(path, old, new)
        plans[name] = project.planned("--cache")
        project.edit(path, new, old)
    for name, setting in {
        "penalty": "sections={penalty: 3}",
        "seed": "phrases={seeds: [1, 2, 3]}",
        "peak setting": "phrases={peaks: {a: [0.5]}}",
    }.items():
        plans[name] = project.planned("--cache", "--config", setting)
    return plans


def test_a_cold_run_makes_every_table_and_figure(history):
    wanted = {f"results/table{number}.csv" for number in range(1, 7)}
    wanted |= {f"results/figure{n}.{kind}" for n in range(1, 4) for kind in ("png", "pdf")}
    wanted |= {"results/sections/demo/table7_1.csv", "results/sections_leaderboard.csv"}
    assert wanted <= set(history.cold)
    assert history.jobs["cold"]["train_lstm"] == 13
    for number, rows in enumerate([6, 18, 6, 3, 8, 6], 1):
        table = history.project.table(f"table{number}.csv")
        assert len(table) == rows
        assert all("kern" in row["corpus"] or row["source"] == "quoted" for row in table)


def test_a_damaged_tune_is_listed_and_the_run_goes_on(history):
    (skipped,) = history.project.table("skipped_tunes.csv")
    assert skipped["tune"] == "europa/damaged.krn"
    assert "'4?'" in skipped["reason"]


def test_a_second_run_does_nothing_even_after_every_source_is_touched(history):
    assert "Nothing to be done" in history.touched
    assert not history.jobs["remark"]


def test_a_new_seed_trains_exactly_six_models(history):
    assert history.jobs["seed"]["train_lstm"] == 6
    assert "search_grid" not in history.jobs["seed"]


@pytest.mark.parametrize("edit", ["peak setting", "peak code"])
def test_peaks_are_picked_again_without_training(history, edit):
    assert {"detect_peaks", "vote_ensemble", "tabulate_phrases"} <= set(history.jobs[edit])
    assert not {*TRAINING, "compute_losses", "detect_change_points"} & set(history.jobs[edit])


def test_an_edit_to_the_model_retrains_in_spite_of_the_cache(history):
    assert history.jobs["model code"]["train_lstm"] == 7
    assert "tokenize_songs" not in history.jobs["model code"]
    assert (history.project.folder / MODEL).read_bytes() != history.cold_model


def test_the_penalty_repeats_no_tokenizing_and_nothing_of_phrases(history):
    jobs = set(history.jobs["penalty"])
    assert {"detect_change_points", "rank_methods"} <= jobs
    assert not {"tokenize_shard", "build_corpus", "train_model"} & jobs
    rule_files = (history.project.folder / "rules").glob("phrase*.smk")
    phrase_rules = "".join(path.read_text() for path in rule_files)
    assert not [rule for rule in jobs if f" {rule}:" in phrase_rules or f" {rule} " in phrase_rules]


def test_the_leaderboard_agrees_with_each_studys_own(history):
    table = history.project.table
    scores = {
        (row["method"], row["model"], row["convention"]): row["f_score"]
        for row in table("leaderboard.csv")
        if row["group"] in ("", "essen")
    }
    for row in table("phrases_leaderboard.csv"):
        if row["meter"] == "all":
            assert scores[row["method"], row["model"], row["convention"]] == row["f_score"]
    for row in table("sections_leaderboard.csv"):
        if row["split"] == "test":
            model = "shipped" * row["method"].endswith("supervised")
            assert scores[row["method"], model, "exact"] == row["f_exact"]
    assert ("supervised", "trained on demo", "exact") in scores


def test_a_killed_download_goes_on_where_it_stopped(history, server):
    suffixes, requests = history.half_downloaded
    assert suffixes == [".part"] and server.starts[requests] > 0


def test_edits_and_kills_leave_the_same_bytes_as_a_cold_run(history):
    """The cold run is on the cluster if there is one, and otherwise on one core."""
    assert history.half_written == "half a file"
    log = (history.twin.folder / "background.log").read_text()
    assert history.twins_exit_code == 0, log[-6000:]
    assert history.twin.results() == history.project.results()


@needs_slurm
def test_the_cluster_gets_the_jobs_in_groups(history):
    states = [state for _, state, _ in jobs_of(history.twin)]
    assert set(states) <= {"COMPLETED", "COMPLETING"}
    assert 1 < len(states) < len(list((history.twin.folder / "logs").rglob("*.log"))) / 2


def test_another_folder_takes_the_download_and_the_models_from_the_cache(history, server, tmp_path):
    project = edited(project_like(history.project, tmp_path))
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(history.project.folder.parent / "cache")
    requests = len(server.starts)
    project.run(MODEL, "--cache")
    assert len(server.starts) == requests
    assert "epoch" not in (tmp_path / "logs" / "train_lstm" / "4-4_seed2.log").read_text()
    assert (tmp_path / MODEL).read_bytes() == (history.project.folder / MODEL).read_bytes()
    other_meter = history.project.folder / MODEL.replace("4-4", "3-4")
    assert (tmp_path / MODEL).read_bytes() != other_meter.read_bytes()


def test_the_provenance_and_the_report_describe_the_run(history):
    results = history.project.folder / "results"
    record = json.loads((results / "provenance.json").read_text())
    assert record["config"]["phrases"]["seeds"] == [2]
    assert record["data_sha256"]["essen"] == record["config"]["data"]["archives"]["essen"]["sha256"]
    assert record["packages"]["torch"]
    assert len(record["code"]["source_sha256"]) == 64
    report, overview = ((results / name).read_text() for name in ("report.html", "overview.html"))
    assert "System Message" not in overview + report
    assert "phrases.seeds: [2]" in overview and "Phrases of Essen, kern edition" in overview
    assert overview.index("<h2>Leaderboard") < overview.index("<h2>Contents")
    # The filter report has a row for each file of a corpus, and its summary stands for it.
    unshown = ("filter_report.csv", "results/sections_leaderboard.csv")
    for path in record["results_sha256"]:
        if path.endswith((".csv", ".png", ".pdf")) and not path.endswith(unshown):
            assert f'"{path}": {{' in report
            assert f'href="{path.removeprefix("results/")}"' in overview
    for link in re.findall(r'href="([^#].*?)"', overview):
        assert (results / link).exists() and f'"results/{link}": {{' in report
    assert "Single-Temp & " in (results / "latex" / "table4.tex").read_text()


def test_the_ensemble_method_repeats_the_workflows_boundaries(history):
    # The project's edits changed the code, so its own copy has to load the model.
    shutil.copy(__file__.replace("test_reruns", "check_ensemble"), history.project.folder)
    assert "same boundaries" in history.project.call([sys.executable, "check_ensemble.py"])
