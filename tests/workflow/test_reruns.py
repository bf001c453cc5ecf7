"""One project through a cold run and a series of edits, then against a cold run that is killed."""

import json
import os
import re
import shutil
import sys
from types import SimpleNamespace

import pytest
from file_server import serving
from folk_songs import essen_archive
from projects import SOURCES, Project, jobs_in

from symseg.corpora.archives import archive_digest

pytestmark = pytest.mark.xdist_group("reruns")

PAPER = "src/symseg/phrases/paper"
MODEL = "results/work/essen_kern/models/4-4/seed1.safetensors"
FIGURE = "results/figure2.png"
TRAINING = {"search_grid", "train_lstm"}
PEAK_EDIT = (f"{PAPER}/curves.py", "np.maximum(0, rise)", "np.maximum(0, rise - 0.1)")
MODEL_EDIT = (f"{PAPER}/lstm.py", "self.dropout(hidden)", "self.dropout(2 * hidden)")


@pytest.fixture(scope="module")
def server():
    with serving(essen_archive()) as running:
        yield running


@pytest.fixture(scope="module")
def history(server, tmp_path_factory):
    """Does every step once, and keeps what each one ran and left."""
    folder = tmp_path_factory.mktemp("reruns")
    project = Project(folder / "incremental")
    (folder / "essen.tar.gz").write_bytes(server.data)
    essen = {"url": server.url, "sha256": archive_digest(folder / "essen.tar.gz", ["*.krn"])}
    project.configure(phrases={"edition": "kern"}, data={"archives": {"essen": essen}})
    (folder / "cache").mkdir()
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(folder / "cache")
    jobs, outputs = {}, {}

    def step(name):
        outputs[name] = project.run("--cores", 2, "--cache")
        jobs[name] = jobs_in(outputs[name])

    def paper_step(name):
        """Plans everything, but leaves the leaderboards and the report to the last step."""
        jobs[name] = project.planned("--cache")
        project.run("results/table4.csv", FIGURE, "--cores", 2, "--cache")

    step("cold")
    cold = project.results()
    sources = [project.folder / name for name in SOURCES]
    times = {path: path.stat() for source in sources for path in [source, *source.rglob("*")]}
    for path in times:
        path.touch()
    step("touched")
    for path, before in times.items():  # or Numba would compile every kernel again
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    project.edit(f"{PAPER}/lstm.py", "class Architecture", "# A remark.\nclass Architecture")
    jobs["remark"] = project.planned()
    project.configure(sections={"penalty": 3})
    step("penalty")
    project.configure(phrases={"seeds": [1, 2]})
    paper_step("seed")
    project.configure(phrases={"peaks": {"a": [0.5]}})
    paper_step("peak setting")
    project.edit(*PEAK_EDIT)
    paper_step("peak code")
    figure = (project.folder / FIGURE).read_bytes()
    project.configure(phrases={"seeds": [2]})
    project.edit(*MODEL_EDIT)
    step("model code")
    results = {"cold": cold, "peak code": {FIGURE: figure}, "model code": project.results()}
    return SimpleNamespace(project=project, jobs=jobs, results=results, outputs=outputs)


def final_project(history, folder):
    """With the edited sources and config, but no results."""
    project = Project(folder, history.project.folder)
    project.configure(**history.project.config)
    return project


def test_a_cold_run_makes_every_table_and_figure(history):
    wanted = {f"results/table{number}.csv" for number in range(1, 7)}
    wanted |= {f"results/figure{n}.{kind}" for n in range(1, 4) for kind in ("png", "pdf")}
    wanted |= {"results/sections/demo/table7_1.csv", "results/sections_leaderboard.csv"}
    assert wanted <= set(history.results["cold"])
    assert history.jobs["cold"]["train_lstm"] == 7
    for number, rows in enumerate([6, 18, 6, 3, 8, 6], 1):
        table = history.project.table(f"table{number}.csv")
        assert len(table) == rows
        assert all("kern" in row["corpus"] or row["source"] == "quoted" for row in table)


def test_a_damaged_tune_is_listed_and_the_run_goes_on(history):
    (skipped,) = history.project.table("skipped_tunes.csv")
    assert skipped["tune"] == "europa/damaged.krn"
    assert "'4?'" in skipped["reason"]


def test_a_second_run_does_nothing_even_after_every_source_is_touched(history):
    assert "Nothing to be done" in history.outputs["touched"]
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
    before, after = (history.results[step] for step in ("peak code", "model code"))
    assert before[FIGURE] != after[FIGURE]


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


def test_a_cold_run_on_one_core_killed_three_times_gives_the_same_bytes(history, server, tmp_path):
    project = final_project(history, tmp_path)
    arguments = "ARGS=--cores 1 --configfile settings.json"
    resume = ["make", "resume", f"VENV={sys.prefix}", arguments]

    server.faults.append("stall")
    with project.running(project.command("--cores", 1)) as run:
        partial = tmp_path / "resources" / "downloads"
        project.wait_for(lambda: any(file.stat().st_size for file in partial.glob("*.part")), run)
    assert not (partial / "essen.tar.gz").exists()
    for name in ("seed2.safetensors", "table4.csv"):
        reached = project.on_first_write(name, "time.sleep(600)") / "written"
        with project.running(resume) as run:
            project.wait_for(reached.exists, run)
    assert (tmp_path / "results" / "table4.csv").read_text() == "half a file"
    project.call(resume)

    assert server.starts[-1] > 0
    assert project.results() == history.results["model code"]


def test_another_folder_takes_the_download_and_the_models_from_the_cache(history, server, tmp_path):
    project = final_project(history, tmp_path)
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(history.project.folder.parent / "cache")
    requests = len(server.starts)
    model = MODEL.replace("seed1", "seed2")
    project.run(model, "--cache")
    assert len(server.starts) == requests
    assert "epoch" not in (tmp_path / "logs" / "train_lstm" / "4-4_seed2.log").read_text()
    assert (tmp_path / model).read_bytes() == (history.project.folder / model).read_bytes()
    other_meter = history.project.folder / model.replace("4-4", "3-4")
    assert (tmp_path / model).read_bytes() != other_meter.read_bytes()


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
