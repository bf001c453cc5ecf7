from dataclasses import replace

from symseg.workflow.job import log_to
from symseg.core.errors import SymsegError
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.results.figure_style import save_figure
from symseg.sections.thesis.change_points import SEARCHES
from symseg.sections.thesis.novelty import novelty_curve, project
from symseg.studies.thesis import example, figures
from symseg.studies.thesis.penalty import PENALTIES, configured_detector
from symseg.studies.thesis.token_files import read_all_tokenized

log_to(snakemake.log[0])
inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params
census = Census.read(inputs.census)
name = example.choose_example(inputs.files, params.example)
tokenized = read_all_tokenized(inputs.corpus, inputs.tokens)
entry, tokens = next(pair for pair in tokenized if pair[0].id == name)
if not len(tokens.ids):
    raise SymsegError(f"{name} has no note in MidiTok's range; name another in sections.examples")
shown = f"Piece: {entry.id}. Corpus: {census.corpus} ({census.title})."

projection = project(tokens.ids)
loadings = [{"piece": entry.id} | row for row in example.loading_rows(projection)]
write_table(outputs.table6_1, census.stamp(loadings), decimals=6)
save_figure(figures.plot_components(projection), outputs.figure6_1, shown)

curves = example.noisy_curves(novelty_curve(tokens.ids), params.seed)
counts = {level: {"piece": entry.id, "noise_level": level} for level in curves}
scales = {}
files = [(outputs.figure6_2, outputs.figure7_1), (outputs.figure6_3, outputs.figure7_2)]
for search, (clean_figure, noise_figure) in zip(SEARCHES, files, strict=True):
    detector = configured_detector(search, params.detector, inputs.sweep)
    note = f"{shown} Penalty: {detector.penalty:g}."
    found = {level: (curve, detector.change_points(curve)) for level, curve in curves.items()}
    counted = f"{note} Change points: {len(found[0][1])}."
    save_figure(figures.plot_change_points(*found[0]), clean_figure, counted)
    save_figure(figures.plot_noise_levels(found), noise_figure, note)
    for level, (_, points) in found.items():
        counts[level][search] = len(points)
    scales[search] = {
        penalty: replace(detector, penalty=penalty).segment(entry.piece, tokens).quarters
        for penalty in PENALTIES
    }
write_table(outputs.table7_2, census.stamp(counts.values()))
save_figure(figures.plot_scales(entry.piece, scales), outputs.scales, shown)
