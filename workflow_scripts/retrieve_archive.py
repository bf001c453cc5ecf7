from pathlib import Path

from symseg.workflow.job import log_to
from symseg.corpora.archives import Archive
from symseg.corpora.download import download

log_to(snakemake.log[0])
download(Archive(**snakemake.params.archive), Path(snakemake.output[0]))
