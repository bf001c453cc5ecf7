from pathlib import Path

from symseg.workflow.job import log_to
from symseg.workflow.overview import overview

log_to(snakemake.log[0])
page = overview((path, snakemake.params.captions.get(path)) for path in snakemake.input)
Path(snakemake.output[0]).write_text(page, encoding="utf-8")
