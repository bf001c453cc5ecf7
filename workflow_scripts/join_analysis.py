from symseg.api.shards import join_shards
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
join_shards(snakemake.input, snakemake.output[0])
