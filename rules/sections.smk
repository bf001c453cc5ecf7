include: "sections_common.smk"
include: "section_models.smk"


TARGETS += section_targets()


rule render_demo:
    output:
        midi="results/work/demo/midi.zip",
        annotations="results/work/demo/annotations.json",
    log:
        "logs/render_demo.log",
    conda:
        ENV
    params:
        code=code("render_demo"),
        size=SECTIONS["demo_scores"],
    script:
        SCRIPT


rule filter_midi:
    input:
        unpack(midi_inputs),
    output:
        shards=every_shard(SHARD),
        census=CENSUS,
        files="results/sections/{corpus}/filter_report.csv",
        summary=section_result("filter_summary.csv"),
    log:
        "logs/filter_midi/{corpus}.log",
    wildcard_constraints:
        corpus="|".join(MIDI_CORPORA),
    conda:
        ENV
    params:
        code=code("filter_midi"),
        own=own_midi,
        meters=accepted_meters,
        timeout=SECTIONS["timeout"],
    script:
        SCRIPT


rule shard_corpus:
    input:
        "results/work/{corpus}/corpus.parquet",
    output:
        shards=every_shard(SHARD),
        census=CENSUS,
    log:
        "logs/shard_corpus/{corpus}.log",
    wildcard_constraints:
        corpus=PARQUET_CORPUS,
    conda:
        ENV
    params:
        code=code("shard_corpus"),
    script:
        SCRIPT


rule tokenize_shard:
    input:
        SHARD,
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
    script:
        SCRIPT


rule sweep_penalties:
    input:
        shards=every_shard(SHARD),
        tokens=every_shard(TOKENS),
        census=CENSUS,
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
        SCRIPT


rule detect_change_points:
    input:
        shard=SHARD,
        tokens=TOKENS,
        sweep=deciding_sweep,
    output:
        SHARD_BOUNDARIES,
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
    script:
        SCRIPT


rule predict_sections:
    input:
        shard=SHARD,
    output:
        SHARD_BOUNDARIES,
    log:
        "logs/predict_sections/{corpus}/{method}/{shard}.log",
    wildcard_constraints:
        method="|".join(name for name in SECTION_METHODS if name not in SEARCHES),
    conda:
        ENV
    params:
        code=section_method_code,
        granularity=section_granularity,
        timeout=SECTIONS["timeout"],
    script:
        SCRIPT


rule gather_boundaries:
    input:
        every_shard(SHARD_BOUNDARIES),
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
        SCRIPT


rule describe_example:
    input:
        shards=every_shard(SHARD),
        tokens=every_shard(TOKENS),
        census=CENSUS,
        files=rules.filter_midi.output.files,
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
        SCRIPT


rule tabulate_thesis_scores:
    input:
        shards=every_shard(SHARD),
        census=CENSUS,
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
        SCRIPT


rule rank_section_methods:
    input:
        shards=every_shard(SHARD),
        census=CENSUS,
        boundaries=expand(BOUNDARIES, method=SECTION_METHODS, allow_missing=True),
    output:
        section_result("sections_leaderboard.csv"),
    log:
        "logs/rank_section_methods/{corpus}.log",
    conda:
        ENV
    params:
        code=code("rank_section_methods", *SECTION_METHODS.values()),
        methods=list(SECTION_METHODS),
    script:
        SCRIPT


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
    shell:
        "cp {input:q} {output:q} 2> {log:q}"
