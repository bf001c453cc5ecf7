"""The workflow through a real slurmctld and slurmd. .ci/with-slurm starts them."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from projects import Project

pytestmark = [
    pytest.mark.xdist_group("slurm"),
    pytest.mark.skipif(
        "SYMSEG_TEST_SLURM" not in os.environ, reason="needs a cluster: run under .ci/with-slurm"
    ),
]

SLURM = ["--profile", "profiles/slurm"]
PROMPTLY = [
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=2",
    "--latency-wait=2",
]


def jobs_of(project):
    """The id, state and memory of each job that the project submitted, in order."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%i|%T|%m|%Z"]
    rows = [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]
    return [row[:3] for row in rows if row[3] == str(project.folder)]


def test_both_branches_give_the_tables_of_a_local_run(tmp_path):
    cluster, local = Project(tmp_path / "cluster"), Project(tmp_path / "local")
    with local.running(local.command("--cores", 1)) as local_run:
        cluster.run(*SLURM, *PROMPTLY)
        assert local_run.wait() == 0
    assert {state for _, state, _ in jobs_of(cluster)} <= {"COMPLETED", "COMPLETING"}
    assert 1 < len(jobs_of(cluster)) < len(list((cluster.folder / "logs").rglob("*.log"))) / 2
    assert {"results/table4.csv", "results/sections/demo/table7_1.csv"} <= set(cluster.results())
    assert cluster.results() == local.results()


def test_a_failed_job_is_retried_with_more_memory(tmp_path):
    project = Project(tmp_path)
    project.on_first_write("filter_report.csv", "os._exit(1)")
    project.run("results/table1.csv", *SLURM, *PROMPTLY)
    (_, first_state, first_memory), (_, _, second_memory), *_ = jobs_of(project)
    assert first_state == "FAILED"
    assert int(second_memory.rstrip("M")) > int(first_memory.rstrip("M"))
    assert len(project.table("table1.csv")) == 6


def test_a_cancelled_job_is_reported(tmp_path):
    project = Project(tmp_path)
    reached = project.on_first_write("skipped.csv", "time.sleep(600)")
    command = project.command("results/table1.csv", *SLURM, *PROMPTLY, "--retries", 0)
    with project.running(command) as run:
        project.wait_for(reached.exists, run)
        job_id, _, _ = jobs_of(project)[-1]
        subprocess.run(["scancel", job_id], check=True)
        assert run.wait(300) != 0
    error = (tmp_path / "background.log").read_text().partition("Error in group essen")[2]
    (slurm_log,) = re.findall(rf"log: (\S+/{job_id}\.log)", error)
    assert "CANCELLED" in Path(slurm_log).read_text()
    assert not (tmp_path / "results" / "table1.csv").exists()
