from symseg.workflow.job import log_to
from symseg.phrases.paper.curve_files import write_curves
from symseg.phrases.paper.frames import read_frames
from symseg.phrases.paper.model_files import build_predictor, read_model

log_to(snakemake.log[0])
curves = {}
for model, frames in zip(snakemake.input.models, snakemake.input.frames, strict=True):
    songs = read_frames([frames], "validation", "test")
    predictor = build_predictor(*read_model(model))
    curves.update(zip(songs, predictor.curves(songs.values()), strict=True))
write_curves(snakemake.output[0], curves)
