from pathlib import Path

from symseg.workflow.job import log_to
from symseg.corpora.archives import Archive, verify

log_to(snakemake.log[0])
source = Path(snakemake.params.source)
verify(Archive(**snakemake.params.archive), source)
Path(snakemake.output[0]).symlink_to(source.resolve())
