from symseg.corpora.shards import read_shards
from symseg.sections.bars.teacher import save_settings, tune
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
entries = [entry for entry in read_shards(snakemake.input) if entry.split == "validation"]
save_settings(snakemake.output[0], tune(sorted(entries, key=lambda entry: entry.id)))
