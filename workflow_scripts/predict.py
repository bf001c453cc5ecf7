from pathlib import Path
from statistics import median

from symseg.workflow.job import log_to
from symseg.api.segmenters import ChosenMethod
from symseg.corpora.census import Census
from symseg.corpora.store import Shard, read_corpus
from symseg.evaluation.predictions import predict_with, write_predictions

log_to(snakemake.log[0])
inputs, wildcards, settings = snakemake.input, snakemake.wildcards, snakemake.params.settings
if wildcards.part == "scored":
    entries = read_corpus(inputs.corpus, Census.read(inputs.census).scored_splits)
else:
    entries = read_corpus(Shard(inputs.corpus, int(wildcards.part), settings["shards"]))
method = ChosenMethod(
    wildcards.task, settings["method"], inputs.model or None, settings["granularity"]
)
predictions = predict_with(wildcards.task, entries, method, timeout=settings["timeout"])
seconds = write_predictions(snakemake.output.predictions, predictions)
# The median leaves out the first pieces' time to load and compile.
Path(snakemake.output.time).write_text(f"{median(seconds or [0])}\n")
