from symseg.studies.thesis.token_files import write_tokens
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
write_tokens(snakemake.output[0], snakemake.input[0])
