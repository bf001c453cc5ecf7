from symseg.workflow.job import log_to
from symseg.sections.bars.mixture import training_entries
from symseg.sections.bars.shipping import scarce_entries, train_shipped

log_to(snakemake.log[0])
inputs = snakemake.input
entries = training_entries(snakemake.params.corpora, inputs.corpora, inputs.duplicates)
scarce = scarce_entries(inputs.slms)
train_shipped(entries, scarce, snakemake.output.model, snakemake.output.early)
