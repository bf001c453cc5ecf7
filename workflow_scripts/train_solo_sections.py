from symseg.workflow.job import log_to
from symseg.corpora.asap_scores import with_scores
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.store import read_corpus
from symseg.sections.bars.imitation import imitate
from symseg.sections.bars.model_files import load_model, save_model
from symseg.sections.methods.supervised import SHIPPED

log_to(snakemake.log[0])
corpus = snakemake.input.corpus
held_out = HeldOutTunes(("asap", entry) for entry in read_corpus(corpus, ["test"]))
entries = (entry for entry in read_corpus(corpus, ["train"]) if not held_out.match(entry))
works = set()


def pairings():
    for pairing in with_scores(entries, snakemake.input.archive):
        works.add(pairing.work)
        yield pairing


model = imitate(pairings(), load_model(SHIPPED, "supervised"))
save_model(snakemake.output[0], "solo", model, {"corpus": "asap", "works": len(works)})
