from symseg.corpora.shards import merge_lines
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
merge_lines(snakemake.input, snakemake.output[0])
