from symseg.workflow.job import log_to
from symseg.api.shards import analyze_shard, shard_documents

log_to(snakemake.log[0])
music, settings = snakemake.params.music or snakemake.input.archive, snakemake.params.settings
shard = int(snakemake.wildcards.shard)
documents = shard_documents(music, snakemake.input.pieces, shard, settings["shards"])
analyze_shard(documents, dict(snakemake.output.items()), settings)
