from symseg.methods import method_table

SECTIONS = config["sections"]
SECTION_METHODS = method_table("sections")
SEARCHES = ["pelt", "binseg"]
FORM_METHODS = ["unsupervised", "supervised"]
THESIS_METHODS = [*SEARCHES, "eight_bars"]
MIDI_CORPORA = ["demo", "slms", "lmd_matched", "clean_midi", "own"]
LABELLED = SECTIONS["labelled"]

# A corpus that isn't read from MIDI is a labelled results/work/<name>_sections/corpus.parquet.
PARQUET_CORPUS = r"\w+_sections"
SHARD = "results/work/{corpus}/pieces/{shard}.parquet"
TOKENS = "results/work/{corpus}/tokens/{shard}.parquet"
CENSUS = "results/work/{corpus}/census.json"
SHARD_BOUNDARIES = "results/work/{corpus}/boundaries/{method}/{shard}.jsonl"
BOUNDARIES = "results/sections/{corpus}/boundaries_{method}.jsonl"
SWEEP = "results/sections/{corpus}/penalty_sweep.csv"

EXAMPLE_RESULTS = [
    *expand("table{number}.csv", number=["6_1", "7_2"]),
    *expand("figure{number}.png", number=["6_1", "6_2", "6_3", "7_1", "7_2"]),
    "penalty_scales.png",
]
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
    """A result of one corpus, which the report files under that corpus's name."""
    return reported(f"results/sections/{{corpus}}/{name}", "Sections: {corpus} corpus")


def midi_inputs(wildcards):
    if wildcards.corpus == "demo":
        return dict(rules.render_demo.output.items())
    if wildcards.corpus == "slms":
        return {"midi": archive("lmd_full"), "annotations": archive("slms")}
    return {} if wildcards.corpus == "own" else {"midi": archive(wildcards.corpus)}


def own_midi(wildcards):
    if wildcards.corpus != "own":
        return None
    if not SECTIONS["own_midi"]:
        raise WorkflowError("The corpus 'own' needs sections.own_midi: a folder or an archive.")
    path = Path(SECTIONS["own_midi"]).expanduser()
    return {"path": str(path), "digest": data_digest(path, "own_midi")}


def accepted_meters(wildcards):
    """The SLMS protocol has no meter filter."""
    return None if wildcards.corpus == "slms" else SECTIONS["meters"]


def deciding_sweep(wildcards):
    if SECTIONS["penalty"] != "validation":
        return []
    if wildcards.corpus not in ("lmd_matched", "clean_midi", "own"):
        return [SWEEP.format(corpus=wildcards.corpus)]
    # The demo's chorales say nothing about other music, which keeps the built-in penalties.
    return [SWEEP.format(corpus="slms")] if LABELLED == "slms" else []


def example_piece(wildcards):
    return SECTIONS["examples"].get(wildcards.corpus)


def section_method_code(wildcards):
    return code("predict_sections", SECTION_METHODS[wildcards.method])


def section_granularity(wildcards):
    """The thesis's table stays as it is, so its baseline keeps to eight bars."""
    return 0 if wildcards.method in THESIS_METHODS else SECTIONS["granularity"]


def section_targets():
    # An own_midi that is given is meant to be run.
    corpora = dict.fromkeys([*SECTIONS["corpora"], *(["own"] if SECTIONS["own_midi"] else [])])
    folder = "results/sections/{corpus}/{name}"
    return [
        *expand(BOUNDARIES, corpus=corpora, method=SECTIONS["methods"]),
        *expand(folder, corpus=corpora, name=["filter_report.csv", "filter_summary.csv"]),
        *expand(folder, corpus=corpora, name=EXAMPLE_RESULTS),
        *expand(folder, corpus=LABELLED, name=LABELLED_RESULTS),
        "results/sections_leaderboard.csv",
    ]
