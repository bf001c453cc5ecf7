import shutil

from symseg.workflow.job import log_to

log_to(snakemake.log[0])
shutil.copyfile(snakemake.input[0], snakemake.output[0])
