from symseg.workflow.job import log_to
from symseg.core.spool import Spool
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.sections.bars.mixture import training_entries
from symseg.sections.bars.model_files import load_model
from symseg.sections.bars.shipping import scarce_entries
from symseg.studies.sections.experiments import cross_validate_shipped

log_to(snakemake.log[0])
inputs = snakemake.input
census = Census.read(inputs.census)
entries = training_entries(snakemake.params.corpora, inputs.corpora, inputs.duplicates)
scarce, start = Spool(scarce_entries(inputs.slms)), load_model(inputs.early, "supervised")
rows = cross_validate_shipped(entries, scarce, start, census.protocol)
write_table(snakemake.output[0], census.stamp(rows))
