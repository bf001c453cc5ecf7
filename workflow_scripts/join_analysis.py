from symseg.workflow.job import log_to
from symseg.api.shards import join_shards

log_to(snakemake.log[0])
join_shards(snakemake.input, snakemake.output[0])
