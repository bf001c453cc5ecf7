import sys

from symseg.workflow.provenance import code_version


def data_in_use():
    """The digest of each archive and folder that this config reads."""
    return plan.data_digests([*(corpus for _, corpus in plan.scored()), *section_corpora()])


def overview_captions(wildcards):
    """The text of each result's caption, followed by what its music is."""
    captions = {}
    for path in [*TARGETS, *rules.record_provenance.output]:
        if caption_file(path).exists():
            captions[str(path)] = caption_file(path).read_text("utf-8") + about_corpora(path)
    return captions


def about_corpora(path):
    names = [part for part in Path(path).parts if part in corpus_table()]
    if Path(path).name == "leaderboard_compact.csv":
        names = dict.fromkeys(corpus for _, corpus in plan.scored())
    return "".join(f"\n\n``{name}``: {load_corpus(name).about}" for name in names)
