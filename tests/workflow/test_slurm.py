"""Jobs that fail on a cluster. A whole run on one is in test_reruns.py."""

import re
import subprocess
from pathlib import Path

from cluster import jobs_of, needs_slurm, on_slurm
from projects import Project

pytestmark = needs_slurm
SUMMARY = "sections/demo/filter_summary.csv"


def test_a_failed_job_is_retried_with_more_memory(tmp_path):
    project = Project(tmp_path)
    project.on_first_write("filter_report.csv", "os._exit(1)")
    project.call(on_slurm(project, f"results/{SUMMARY}"))
    (_, first_state, first_memory), (_, _, second_memory) = jobs_of(project)
    assert first_state == "FAILED"
    assert int(second_memory.rstrip("M")) > int(first_memory.rstrip("M"))
    assert project.table(SUMMARY)[0]["files"] == "30"


def test_a_cancelled_job_is_reported(tmp_path):
    project = Project(tmp_path)
    reached = project.on_first_write("skipped.csv", "time.sleep(600)")
    command = on_slurm(project, "results/table1.csv", "--retries", 0)
    with project.running(command) as run:
        project.wait_for(reached.exists, run)
        job_id, _, _ = jobs_of(project)[-1]
        subprocess.run(["scancel", job_id], check=True)
        assert run.wait(300) != 0
    error = (tmp_path / "background.log").read_text().partition("Error in group essen")[2]
    (slurm_log,) = re.findall(rf"log: (\S+/{job_id}\.log)", error)
    assert "CANCELLED" in Path(slurm_log).read_text()
    assert not (tmp_path / "results" / "table1.csv").exists()
