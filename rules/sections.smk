include: "sections_common.smk"
include: "section_models.smk"


TARGETS += section_targets()


rule tokenize_shard:
    input:
        PIECES,
    output:
        TOKENS,
    log:
        "logs/tokenize_shard/{corpus}/{shard}.log",
    conda:
        ENV
    params:
        code=code("tokenize_shard"),
        tokenizer=SECTIONS["tokenizer"],
        engine=SECTIONS["engine"],
        shards=SECTIONS["shards"],
    script:
        script_file("tokenize_shard")


rule sweep_penalties:
    input:
        corpus=PIECES,
        tokens=every_shard(TOKENS),
        census=SECTION_CENSUS,
    output:
        section_result("penalty_sweep.csv"),
    log:
        "logs/sweep_penalties/{corpus}.log",
    conda:
        ENV
    params:
        code=code("sweep_penalties"),
        search=SEARCH_SETTINGS,
    script:
        script_file("sweep_penalties")


rule detect_change_points:
    input:
        corpus=PIECES,
        tokens=TOKENS,
        sweep=deciding_sweep,
    output:
        CHANGE_POINTS,
    log:
        "logs/detect_change_points/{corpus}/{method}/{shard}.log",
    wildcard_constraints:
        method="|".join(SEARCHES),
    conda:
        ENV
    params:
        code=code("detect_change_points"),
        detector=DETECTOR_SETTINGS,
        timeout=SECTIONS["timeout"],
        shards=SECTIONS["shards"],
    script:
        script_file("detect_change_points")


rule gather_boundaries:
    input:
        shard_boundaries,
    output:
        BOUNDARIES,
    log:
        "logs/gather_boundaries/{corpus}/{method}.log",
    localrule: True
    conda:
        ENV
    params:
        code=code("gather_boundaries"),
    script:
        script_file("gather_boundaries")


rule describe_example:
    input:
        corpus=PIECES,
        tokens=every_shard(TOKENS),
        census=SECTION_CENSUS,
        files=filled(rules.build_corpus.output.files, task="sections"),
        sweep=deciding_sweep,
    output:
        table6_1=section_result("table6_1.csv"),
        table7_2=section_result("table7_2.csv"),
        figure6_1=section_result("figure6_1.png"),
        figure6_2=section_result("figure6_2.png"),
        figure6_3=section_result("figure6_3.png"),
        figure7_1=section_result("figure7_1.png"),
        figure7_2=section_result("figure7_2.png"),
        scales=section_result("penalty_scales.png"),
        pdf=section_pdfs(*EXAMPLE_FIGURES),
    log:
        "logs/describe_example/{corpus}.log",
    conda:
        ENV
    params:
        code=code("describe_example"),
        example=example_piece,
        detector=DETECTOR_SETTINGS,
        seed=SECTIONS["noise_seed"],
    script:
        script_file("describe_example")


rule tabulate_thesis_scores:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
        boundaries=expand(BOUNDARIES, method=THESIS_METHODS, allow_missing=True),
        sweep=deciding_sweep,
    output:
        section_result("table7_1.csv"),
    log:
        "logs/tabulate_thesis_scores/{corpus}.log",
    conda:
        ENV
    params:
        code=code("tabulate_thesis_scores"),
        methods=THESIS_METHODS,
        detector=DETECTOR_SETTINGS,
    script:
        script_file("tabulate_thesis_scores")


rule rank_section_methods:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
        boundaries=expand(BOUNDARIES, method=SECTION_METHODS, allow_missing=True),
    output:
        section_result("sections_leaderboard.csv"),
    log:
        "logs/rank_section_methods/{corpus}.log",
    conda:
        ENV
    params:
        code=section_ranking_code,
        methods=list(SECTION_METHODS.values()),
    script:
        script_file("rank_section_methods")


rule copy_section_leaderboard:
    input:
        f"results/sections/{LABELLED}/sections_leaderboard.csv",
    output:
        "results/sections_leaderboard.csv",
    log:
        "logs/copy_section_leaderboard.log",
    localrule: True
    conda:
        ENV
    params:
        code=code("copy_result"),
    script:
        script_file("copy_result")
