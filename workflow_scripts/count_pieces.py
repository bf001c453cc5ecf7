from symseg.api.shards import count_pieces
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
count_pieces(snakemake.params.music or snakemake.input[0], snakemake.output[0])
