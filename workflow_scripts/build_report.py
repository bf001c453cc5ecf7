import json
import os
import subprocess
import tempfile
from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.errors import SymsegError
from symseg.workflow.code_digest import PACKAGE
from symseg.workflow.report.viewer import mended_report

log_to(snakemake.log[0])
report, params = Path(snakemake.output[0]).absolute(), snakemake.params
config = json.loads(Path(snakemake.input.provenance).read_text())["config"]
# Snakemake writes a report only in a call of its own, which must see the same config and code.
with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
    json.dump(config, file)
    file.flush()
    command = [params.python, "-m", "snakemake", "results/overview.html", "--report", report]
    command += ["--snakefile", params.snakefile, "--configfile", file.name]
    command += ["--directory", report.parents[1], "--nolock", "--profile", "none"]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
if done.returncode:
    raise SymsegError(f"Snakemake couldn't write the report:\n{done.stderr}")
report.write_text(mended_report(report.read_text("utf-8")), encoding="utf-8")
