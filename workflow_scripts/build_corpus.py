from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import build_corpus
from symseg.corpora.corpus import Request

log_to(snakemake.log[0])
outputs, wildcards = snakemake.output, snakemake.wildcards
archives = {name: Path(path) for name, path in snakemake.input.items()}
request = Request(wildcards.task, archives, snakemake.params.settings, snakemake.threads)
census = build_corpus(wildcards.corpus, request, outputs.corpus, outputs.files)
census.write(outputs.census)
summary = [{"outcome": name, "files": count} for name, count in census.outcomes.items()]
write_table(outputs.summary, census.stamp(summary))
