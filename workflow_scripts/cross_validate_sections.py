from functools import partial

from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.studies.sections.experiments import cross_validate

log_to(snakemake.log[0])
census = Census.read(snakemake.input.census)
read_entries = partial(read_corpus, snakemake.input.corpus)
write_table(snakemake.output[0], census.stamp([cross_validate(read_entries, census.protocol)]))
