from collections import Counter

from symseg.corpora.lakh import Census
from symseg.corpora.shards import shard_writer
from symseg.corpora.store import read_corpus
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
outcomes = Counter()
with shard_writer(snakemake.output.shards) as add:
    for entry in read_corpus(snakemake.input[0]):
        add(entry)
        outcomes["kept"] += 1
Census.of(snakemake.wildcards.corpus, outcomes, None).write(snakemake.output.census)
