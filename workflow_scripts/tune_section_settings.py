from symseg.workflow.job import log_to
from symseg.corpora.training_set import training_set
from symseg.sections.bars.teacher import save_settings, tune

log_to(snakemake.log[0])
pieces = training_set(snakemake.input.corpus, snakemake.input.duplicates)
entries = [entry for entry in pieces if entry.split == "validation"]
save_settings(snakemake.output[0], tune(sorted(entries, key=lambda entry: entry.id)))
