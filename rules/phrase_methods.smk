include: "phrase_methods_common.smk"


rule rank_phrase_methods:
    input:
        **phrase_leaderboard_inputs(plan.study["phrases"]),
    output:
        reported("results/phrases_leaderboard.csv", LEARNED),
    log:
        "logs/rank_phrase_methods.log",
    conda:
        ENV
    params:
        code=code("rank_phrase_methods", *method_table("phrases").values()),
        corpus=ESSEN_NAME,
        runs=phrase_runs(plan.study["phrases"]),
    script:
        script_file("rank_phrase_methods")


rule vary_label_count:
    input:
        **LEARNED_MODELS,
        songs=phrase_corpus(),
    output:
        reported("results/phrases_by_labels.csv", LEARNED),
    log:
        "logs/vary_label_count.log",
    cache: True
    priority: LONG
    conda:
        ENV
    params:
        code=code("vary_label_count"),
        corpus=ESSEN_NAME,
        sizes=PHRASE_METHODS["labelled_songs"],
        draws=PHRASE_METHODS["draws"],
        max_steps=PHRASE_METHODS["steps"]["adaptation"],
    script:
        script_file("vary_label_count")


rule ablate_phrase_cues:
    input:
        songs=phrase_corpus(),
    output:
        reported("results/phrases_ablation.csv", LEARNED),
    log:
        "logs/ablate_phrase_cues.log",
    cache: True
    priority: LONG
    conda:
        ENV
    params:
        code=code("ablate_phrase_cues"),
        corpus=ESSEN_NAME,
        steps=PHRASE_METHODS["steps"]["ablation"],
    script:
        script_file("ablate_phrase_cues")


rule compare_traditions:
    input:
        **LEARNED_MODELS,
        traditions=phrase_corpus("traditions"),
    output:
        reported("results/phrases_traditions.csv", LEARNED),
    log:
        "logs/compare_traditions.log",
    cache: True
    priority: LONG
    conda:
        ENV
    params:
        code=code("compare_traditions"),
        corpus=ESSEN_NAME,
        max_steps=PHRASE_METHODS["steps"]["adaptation"],
    script:
        script_file("compare_traditions")


rule inspect_phrase_methods:
    input:
        **LEARNED_MODELS,
        songs=phrase_corpus(),
        curve=rules.vary_label_count.output[0],
    output:
        missing_notation=reported("results/phrases_missing_notation.csv", LEARNED),
        granularity=reported("results/phrases_granularity.csv", LEARNED),
        calibration=reported("results/phrases_calibration.csv", LEARNED),
        curve=reported("results/phrases_by_labels.png", LEARNED),
        worst=reported("results/phrases_worst_songs.png", LEARNED),
        pdf=as_pdf("results/phrases_by_labels.png", "results/phrases_worst_songs.png"),
    log:
        "logs/inspect_phrase_methods.log",
    priority: LONG
    conda:
        ENV
    params:
        code=code("inspect_phrase_methods"),
        corpus=ESSEN_NAME,
        worst_songs=PHRASE_METHODS["worst_songs"],
    script:
        script_file("inspect_phrase_methods")


TARGETS += [
    *rules.rank_phrase_methods.output,
    *rules.vary_label_count.output,
    *rules.ablate_phrase_cues.output,
    *rules.compare_traditions.output,
    *rules.inspect_phrase_methods.output,
]
