from symseg.workflow.job import log_to
from symseg.phrases.meters import METER_GROUPS, meter_slug
from symseg.phrases.paper.ensemble import bundle
from symseg.studies.paper.predictions import read_predictions

log_to(snakemake.log[0])
models = {group: snakemake.input[meter_slug(group)] for group in METER_GROUPS}
peaks = read_predictions(snakemake.input.predictions).settings
bundle(snakemake.output[0], models, peaks, snakemake.params.grid)
