# The whole form of every piece of a corpus: count -> analyze in shards -> join.


include: "analysis_common.smk"


wildcard_constraints:
    collection="|".join([OWN_MUSIC, *config["data"]["archives"]]),


rule count_pieces:
    input:
        collection_archive,
    output:
        "results/work/analysis/{collection}/pieces.json",
    log:
        "logs/count_pieces/{collection}.log",
    conda:
        ENV
    params:
        code=code("count_pieces"),
        music=own_music,
        digest=own_music_digest,
    script:
        script_file("count_pieces")


rule analyze_shard:
    input:
        archive=collection_archive,
        pieces=rules.count_pieces.output[0],
    output:
        **{key: f"{ANALYSIS_SHARD}/{name}" for key, name in ANALYSIS_FILES.items()},
    log:
        "logs/analyze_shard/{collection}/{shard}.log",
    conda:
        ENV
    params:
        code=code("analyze_shard", *DEFAULT_METHODS),
        music=own_music,
        digest=own_music_digest,
        settings=analysis_settings,
    script:
        script_file("analyze_shard")


rule join_analysis:
    input:
        analysis_shards,
    output:
        "results/analysis/{collection}/{table}",
    log:
        "logs/join_analysis/{collection}/{table}.log",
    wildcard_constraints:
        table="|".join(map(re.escape, ANALYSIS_FILES.values())),
    conda:
        ENV
    params:
        code=code("join_analysis"),
    script:
        script_file("join_analysis")


rule analysis:
    input:
        analysis_targets,
    localrule: True
