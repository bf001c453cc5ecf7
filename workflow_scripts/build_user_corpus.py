from symseg.core.tables import write_table
from symseg.corpora.store import write_corpus
from symseg.corpora.user import assign_splits, read_entries
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
corpus = snakemake.params.corpus
entries, skipped = read_entries(
    snakemake.wildcards.task, corpus["music"], labels=corpus["labels"], track=corpus.get("track")
)
entries = assign_splits(entries, skipped)
write_corpus(snakemake.output.corpus, entries)
write_table(
    snakemake.output.account,
    [{"piece": entry.id, "split": entry.split, "reason": ""} for entry in entries]
    + [{"piece": source, "split": "skipped", "reason": reason} for source, reason in skipped],
)
