from symseg.corpora.demo import render_demo
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
render_demo(snakemake.params.size, snakemake.output.midi, snakemake.output.annotations)
