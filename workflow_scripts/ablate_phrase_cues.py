from symseg.workflow.job import log_to
from symseg.studies.phrases.experiments import cue_ablation, rule_ablation
from symseg.studies.phrases.scoring import labelled_songs, write_scores

log_to(snakemake.log[0])
train, test = (labelled_songs(snakemake.input.songs, split) for split in ("train", "test"))
rows = [*cue_ablation(train, test, snakemake.params.steps), *rule_ablation(test)]
write_scores(snakemake.output[0], rows, snakemake.params.corpus, "test")
