from symseg.workflow.job import log_to
from symseg.corpora.store import Shard
from symseg.sections.thesis.tokenizers import build_tokenizer
from symseg.studies.thesis.token_files import write_tokens

log_to(snakemake.log[0])
tokenize = build_tokenizer(snakemake.params.tokenizer, snakemake.params.engine)
shard = Shard(snakemake.input[0], int(snakemake.wildcards.shard), snakemake.params.shards)
write_tokens(snakemake.output[0], shard, tokenize)
