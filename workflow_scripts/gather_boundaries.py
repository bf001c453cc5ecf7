import shutil

from symseg.workflow.job import log_to

log_to(snakemake.log[0])
with open(snakemake.output[0], "wb") as whole:
    for path in snakemake.input:
        with open(path, "rb") as shard:
            shutil.copyfileobj(shard, whole)
