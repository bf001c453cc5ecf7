import json
import sys

from projects import Project

# A dry run that prints what each group would ask the cluster for.
DRY_RUN = """
import json
from snakemake.cli import main
from snakemake.executors.dryrun import Executor

run_job = Executor.run_job

def describe(self, job):
    if job.resources.get("gpu"):
        is_local = self.workflow.resource_scopes.is_local("gpu")
        print("GPUS", json.dumps([len(job), job.resources["gpu"], is_local]))
    run_job(self, job)

Executor.run_job = describe
main()
"""


def test_a_group_of_training_jobs_asks_for_one_gpu(tmp_path):
    project = Project(tmp_path)
    project.configure(phrases={"request_gpu": True})
    _, *words = project.command("results/table4.csv", "--dry-run", "--profile", "profiles/slurm")
    lines = project.call([sys.executable, "-c", DRY_RUN, *words]).splitlines()
    asked = [json.loads(line[5:]) for line in lines if line.startswith("GPUS ")]
    sizes, gpus, is_limit_for_each_allocation = zip(*asked, strict=True)
    assert max(sizes) > 1 and set(gpus) == {1}
    assert all(is_limit_for_each_allocation)
