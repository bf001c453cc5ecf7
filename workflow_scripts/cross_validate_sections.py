from functools import partial

from symseg.core.tables import write_table
from symseg.corpora.lakh import Census
from symseg.corpora.shards import read_shards
from symseg.evaluation.bar_scoring import margin_of
from symseg.studies.sections.experiments import cross_validate
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
census = Census.read(snakemake.input.census)
read_entries = partial(read_shards, snakemake.input.shards)
write_table(
    snakemake.output[0], census.stamp([cross_validate(read_entries, margin_of(census.corpus))])
)
