from itertools import chain

from symseg.core.tables import write_table
from symseg.corpora.lakh import Census
from symseg.evaluation.bar_scoring import margin_of
from symseg.studies.thesis.penalty import sweep_penalties
from symseg.studies.thesis.token_files import read_tokenized
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
census = Census.read(snakemake.input.census)
tokenized = chain.from_iterable(map(read_tokenized, snakemake.input.shards, snakemake.input.tokens))
rows = sweep_penalties(tokenized, margin_of(census.corpus), **snakemake.params.search)
write_table(snakemake.output[0], census.stamp(rows))
