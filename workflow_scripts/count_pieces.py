from symseg.workflow.job import log_to
from symseg.api.shards import count_pieces

log_to(snakemake.log[0])
count_pieces(snakemake.params.music or snakemake.input[0], snakemake.output[0])
