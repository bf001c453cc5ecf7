from pathlib import Path

from symseg.corpora.archives import Archive, verify
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
source = Path(snakemake.params.source)
verify(Archive(**snakemake.params.archive), source)
Path(snakemake.output[0]).symlink_to(source.resolve())
