from symseg.core.tables import write_table
from symseg.corpora.essen import (
    MAIN_GROUP,
    Skipped,
    abc_sources,
    kern_sources,
    read_sources,
    sample,
)
from symseg.corpora.store import write_corpus
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
edition, size = snakemake.params.edition, snakemake.params.max_songs
sources = kern_sources(snakemake.input[0]) if edition == "kern" else abc_sources()
entries, skipped = read_sources(edition, sources)
main = [entry for entry in entries if entry.group == MAIN_GROUP]
others = [entry for entry in entries if entry.group != MAIN_GROUP]
write_corpus(snakemake.output.songs, sample(main, size))
write_corpus(snakemake.output.traditions, sample(others, size))
write_table(snakemake.output.skipped, (tune._asdict() for tune in skipped), Skipped._fields)
