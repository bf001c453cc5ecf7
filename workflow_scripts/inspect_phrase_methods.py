from symseg.workflow.job import log_to
from symseg.core.tables import read_rows
from symseg.results.figure_style import save_figure
from symseg.studies.phrases import figures, inspection
from symseg.studies.phrases.scoring import labelled_songs, load_models, write_scores

log_to(snakemake.log[0])
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
models = load_models(inputs)
test = labelled_songs(inputs.songs, "test")
for table in (inspection.missing_notation, inspection.granularity, inspection.calibration):
    write_scores(outputs[table.__name__], table(test, models), params.corpus, "test")
curve = figures.label_curve_figure(list(read_rows(inputs.curve)))
save_figure(curve, outputs.curve, f"Corpus: {params.corpus}. Split: test.")
# These pictures suggest improvements, so they must not show test songs.
songs = labelled_songs(inputs.songs, "validation")
worst = figures.worst_songs_figure(songs, models["supervised"].segment, params.worst_songs)
save_figure(worst, outputs.worst, f"Corpus: {params.corpus}. Split: validation. Convention: paper.")
