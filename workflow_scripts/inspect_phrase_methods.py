import csv

from symseg.studies.phrases import figures, inspection
from symseg.studies.phrases.scoring import labelled_songs, load_models, write_scores
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
models = load_models(inputs)
test = labelled_songs(inputs.songs, "test")
for table in (inspection.missing_notation, inspection.granularity, inspection.calibration):
    write_scores(outputs[table.__name__], table(test, models), params.corpus, "test")
with open(inputs.curve, newline="", encoding="utf-8") as file:
    figures.label_curve_figure(list(csv.DictReader(file))).savefig(outputs.curve, dpi=150)
# These pictures suggest improvements, so they must not show test songs.
figures.worst_songs_figure(
    labelled_songs(inputs.songs, "validation"),
    models["supervised"].segment,
    params.worst_songs,
    f"The worst songs of supervised ({params.corpus}, validation split, paper convention)",
).savefig(outputs.worst, dpi=120)
