from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.studies.thesis.penalty import sweep_penalties
from symseg.studies.thesis.token_files import read_all_tokenized

log_to(snakemake.log[0])
census = Census.read(snakemake.input.census)
tokenized = read_all_tokenized(snakemake.input.corpus, snakemake.input.tokens)
rows = sweep_penalties(tokenized, census.protocol.margin, **snakemake.params.search)
write_table(snakemake.output[0], census.stamp(rows))
