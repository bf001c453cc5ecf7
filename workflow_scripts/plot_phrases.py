from symseg.corpora.store import read_corpus
from symseg.phrases.paper.curve_files import read_curves
from symseg.phrases.references import in_split
from symseg.studies.paper import figures
from symseg.studies.paper.predictions import read_predictions
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, outputs, corpus = snakemake.input, snakemake.output, snakemake.params.corpus
songs = in_split(list(read_corpus(inputs.songs)), "test")
ensemble = read_predictions(inputs.ensemble)
song = figures.typical_song(songs, ensemble)
curve = read_curves(inputs.losses)[song.id]
settings = read_predictions(inputs.single).settings["all"]
unconstrained = read_predictions(inputs.unconstrained)
figures.segmentation_figure(song, ensemble, corpus).savefig(outputs.figure1, dpi=150)
figures.loss_figure(song, curve, settings, corpus).savefig(outputs.figure2, dpi=150)
figures.length_figure(songs, unconstrained, corpus).savefig(outputs.figure3, dpi=150)
