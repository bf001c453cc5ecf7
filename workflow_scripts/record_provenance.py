import json
from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.digest import file_digest
from symseg.workflow.provenance import provenance

log_to(snakemake.log[0])
params = snakemake.params
data = params.data | {snakemake.input.essen: file_digest(snakemake.input.essen)}
record = provenance(params.config, params.version, data, snakemake.input.results)
Path(snakemake.output[0]).write_text(json.dumps(record, indent=1) + "\n")
