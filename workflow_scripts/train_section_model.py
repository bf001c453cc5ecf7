from symseg.corpora.shards import read_shards
from symseg.sections.bars.examples import count_groups, prepare_lessons
from symseg.sections.bars.network import save_model
from symseg.sections.bars.training import SectionRecipe, train_model
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
sizes = count_groups(read_shards(snakemake.input))
with prepare_lessons(read_shards(snakemake.input), sizes) as lessons:
    model = train_model(lessons, SectionRecipe())
facts = {"corpus": snakemake.params.corpus, "pieces": sizes}
save_model(snakemake.output[0], "supervised", model, facts)
