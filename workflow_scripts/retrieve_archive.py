from pathlib import Path

from symseg.corpora.archives import Archive
from symseg.corpora.download import download
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
download(Archive(**snakemake.params.archive), Path(snakemake.output[0]))
