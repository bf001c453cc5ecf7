from symseg.workflow.job import log_to
from symseg.corpora.store import read_corpus
from symseg.phrases.paper.curve_files import read_curves
from symseg.phrases.references import in_split
from symseg.results.figure_style import save_figure
from symseg.studies.paper import figures
from symseg.studies.paper.predictions import read_predictions

log_to(snakemake.log[0])
inputs, outputs = snakemake.input, snakemake.output
songs = in_split(list(read_corpus(inputs.songs)), "test")
ensemble, single = read_predictions(inputs.ensemble), read_predictions(inputs.single)
song = figures.typical_song(songs, ensemble)
corpus = f"Corpus: {snakemake.params.corpus}. Split: test."
shown = f"Song: {song.piece.title or 'untitled'} ({song.id}). {corpus}"

score = f"F under the paper convention: {figures.song_f_score(song, ensemble):.1f}."
save_figure(figures.segmentation_figure(song, ensemble), outputs.figure1, f"{shown} {score}")
losses = figures.loss_figure(song, read_curves(inputs.losses)[song.id], single)
weights = "Validation chose a = {a:g} and b = {b:g}.".format_map(single.settings["all"])
save_figure(losses, outputs.figure2, f"{shown} {weights}")
lengths = figures.length_figure(songs, read_predictions(inputs.unconstrained))
save_figure(lengths, outputs.figure3, f"{corpus} Convention: paper.")
