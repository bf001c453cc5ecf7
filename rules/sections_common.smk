SECTIONS = config["sections"]
SECTION_METHODS = {
    path: name
    for path, name in plan.methods("sections").items()
    if name not in plan.defining("sections", "NEEDS_MODEL")
}
SEARCHES = ["pelt", "binseg"]
FORM_METHODS = ["unsupervised", "supervised"]
THESIS_METHODS = [*SEARCHES, "eight_bars"]
LABELLED = SECTIONS["labelled"]

PIECES = filled(CORPUS, task="sections")
SECTION_CENSUS = filled(CENSUS, task="sections")
TOKENS = "results/work/sections/{corpus}/tokens/{shard}.parquet"
CHANGE_POINTS = "results/work/sections/{corpus}/change_points/{method}/{shard}.jsonl"
BOUNDARIES = "results/sections/{corpus}/boundaries_{method}.jsonl"
SWEEP = "results/sections/{corpus}/penalty_sweep.csv"

EXAMPLE_FIGURES = [
    *expand("figure{number}.png", number=["6_1", "6_2", "6_3", "7_1", "7_2"]),
    "penalty_scales.png",
]
# What the shipped `supervised` model learns from, and the task for which each corpus is built.
MIXED_CORPORA = {
    **dict.fromkeys(["slms", "lakh_sections", "pop909", "sonata_form", "demo"], "sections"),
    **dict.fromkeys(["classical", "weimar"], "phrases"),
}
SECTION_MIXTURE = {
    "corpora": expand(CORPUS, zip, corpus=MIXED_CORPORA, task=MIXED_CORPORA.values()),
    "duplicates": expand(DUPLICATES, zip, corpus=MIXED_CORPORA, task=MIXED_CORPORA.values()),
    "slms": filled(PIECES, corpus="slms"),
}

EXAMPLE_RESULTS = ["table6_1.csv", "table7_2.csv", *EXAMPLE_FIGURES]
LABELLED_RESULTS = [
    "table7_1.csv",
    "penalty_sweep.csv",
    "sections_leaderboard.csv",
    "form.csv",
    "song.png",
]

SEARCH_SETTINGS = {"cost": SECTIONS["cost"], "engine": SECTIONS["engine"]}
DETECTOR_SETTINGS = SEARCH_SETTINGS | {"penalty": SECTIONS["penalty"]}


def every_shard(pattern, **wildcards):
    return expand(pattern, shard=range(SECTIONS["shards"]), **wildcards, allow_missing=True)


def section_result(name):
    return corpus_result(f"results/sections/{{corpus}}/{name}")


def section_pdfs(*names):
    return as_pdf(*(f"results/sections/{{corpus}}/{name}" for name in names))


def shard_boundaries(wildcards):
    """The thesis's searches read stored tokens, so that a new penalty tokenizes nothing."""
    own = filled(PREDICTIONS, task="sections", model=SHIPPED).replace("{part}", "{shard}")
    return every_shard(CHANGE_POINTS if wildcards.method in SEARCHES else own, **wildcards)


def section_ranking_code(wildcards):
    modules = [*method_table("sections").values(), corpus_table()[wildcards.corpus]]
    return code("rank_section_methods", *modules)


def deciding_sweep(wildcards):
    if SECTIONS["penalty"] != "validation":
        return []
    corpus = load_corpus(wildcards.corpus)
    if corpus.tasks["sections"] and corpus.may_train:
        return [SWEEP.format(corpus=wildcards.corpus)]
    # The demo's fiddle tunes say nothing about other music, which keeps the built-in penalties.
    return [SWEEP.format(corpus="slms")] if LABELLED == "slms" else []


def example_piece(wildcards):
    return SECTIONS["examples"].get(wildcards.corpus)


def section_corpora():
    """An own_midi that is given is meant to be run."""
    return list(dict.fromkeys([*SECTIONS["corpora"], *(["own"] if SECTIONS["own_midi"] else [])]))


def section_targets():
    corpora = section_corpora()
    folder = "results/sections/{corpus}/{name}"
    results = [
        *expand(BOUNDARIES, corpus=corpora, method=[slug(name) for name in SECTIONS["methods"]]),
        *expand(folder, corpus=corpora, name=["filter_report.csv", "filter_summary.csv"]),
        *expand(folder, corpus=corpora, name=EXAMPLE_RESULTS),
        *expand(folder, corpus=LABELLED, name=LABELLED_RESULTS),
        "results/sections_leaderboard.csv",
    ]
    return results + [path.replace(".png", ".pdf") for path in results if path.endswith(".png")]
