from symseg.evaluation.predictions import write_predictions
from symseg.studies.thesis.penalty import configured_detector
from symseg.studies.thesis.token_files import read_tokenized
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
params = snakemake.params
detector = configured_detector(snakemake.wildcards.method, params.detector, snakemake.input.sweep)
tokenized = read_tokenized(snakemake.input.shard, snakemake.input.tokens)
write_predictions(snakemake.output[0], tokenized, detector.segment, params.timeout)
