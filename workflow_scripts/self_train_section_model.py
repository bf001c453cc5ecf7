from symseg.corpora.shards import read_shards
from symseg.sections.bars.examples import count_groups, prepare_lessons
from symseg.sections.bars.network import save_model
from symseg.sections.bars.teacher import load_settings, with_guesses
from symseg.sections.bars.training import SELF_TRAINING, train_model
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
shards = snakemake.input.shards
sizes = count_groups(read_shards(shards))
guessed = with_guesses(read_shards(shards), load_settings(snakemake.input.teacher))
with prepare_lessons(guessed, sizes) as lessons:
    model = train_model(lessons, SELF_TRAINING)
facts = {"corpus": snakemake.params.corpus, "pieces": sizes}
save_model(snakemake.output[0], "unsupervised", model, facts)
