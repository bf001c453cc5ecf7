include: "phrases_common.smk"


wildcard_constraints:
    seed=r"\d+",


rule build_essen:
    input:
        corpus=CORPUS.format(task="phrases", corpus=plan.study["phrases"]),
        files=f"results/phrases/{plan.study['phrases']}/filter_report.csv",
    output:
        songs=phrase_corpus(),
        traditions=phrase_corpus("traditions"),
        skipped=f"{ESSEN}/skipped.csv",
    log:
        "logs/build_essen.log",
    priority: LONG
    conda:
        ENV
    params:
        code=code("build_essen"),
    script:
        script_file("build_essen")


rule split_by_meter:
    input:
        phrase_corpus(),
    output:
        [f"{ESSEN}/meters/{meter}.parquet" for meter in METERS],
    log:
        "logs/split_by_meter.log",
    priority: LONG
    conda:
        ENV
    params:
        code=code("split_by_meter"),
    script:
        script_file("split_by_meter")


rule tokenize_songs:
    input:
        rules.split_by_meter.output,
    output:
        expand(FRAMES, meter=METERS),
    log:
        "logs/tokenize_songs.log",
    priority: LONG
    conda:
        ENV
    params:
        code=code("tokenize_songs"),
        grid=PHRASES["grid"],
    script:
        script_file("tokenize_songs")


rule search_grid:
    input:
        rules.tokenize_songs.output,
    output:
        f"{ESSEN}/grid_search.json",
    log:
        "logs/search_grid.log",
    cache: True
    priority: LONG
    conda:
        ENV
    resources:
        **GPUS,
    params:
        code=code("search_grid"),
        architecture=PHRASES["model"],
        epochs=PHRASES["epochs"],
        search=PHRASES["search"],
    script:
        script_file("search_grid")


rule train_lstm:
    input:
        frames=training_frames,
        search=rules.search_grid.output[0],
    output:
        MODEL,
    log:
        "logs/train_lstm/{meter}_seed{seed}.log",
    cache: True
    conda:
        ENV
    resources:
        **GPUS,
    params:
        code=code("train_lstm"),
        architecture=PHRASES["model"],
        epochs=PHRASES["epochs"],
        pipeline=pipeline_of_seed,
        # The cache's key leaves out wildcards, and which of a job's outputs is read.
        meter="{meter}",
        seed="{seed}",
    script:
        script_file("train_lstm")


rule compute_losses:
    input:
        models=model_for_each_meter,
        frames=rules.tokenize_songs.output,
    output:
        LOSSES,
    log:
        "logs/compute_losses/{scope}_seed{seed}.log",
    conda:
        ENV
    params:
        code=code("compute_losses"),
    script:
        script_file("compute_losses")


rule detect_peaks:
    input:
        songs=phrase_corpus(),
        losses=[SINGLE_LOSSES],
    output:
        **predictions(
            "single",
            "single_without_pause",
            "single_without_bars",
            "single_unconstrained",
            "random",
        ),
    log:
        "logs/detect_peaks.log",
    conda:
        ENV
    params:
        code=code("detect_peaks"),
        grid=PHRASES["peaks"],
    script:
        script_file("detect_peaks")


use rule detect_peaks as detect_meter_peaks with:
    input:
        songs=phrase_corpus(),
        losses=expand(LOSSES, scope="by_meter", seed=SEEDS[0]),
    output:
        **predictions("multi"),
    log:
        "logs/detect_meter_peaks.log",


use rule detect_peaks as vote_ensemble with:
    input:
        songs=phrase_corpus(),
        losses=expand(LOSSES, scope="by_meter", seed=sorted(SEEDS)),
    output:
        **predictions("ensemble"),
    log:
        "logs/vote_ensemble.log",


rule apply_baselines:
    input:
        phrase_corpus(),
    output:
        **predictions("pause", "bars", "bars_pause", "ioi", "lbdm"),
    log:
        "logs/apply_baselines.log",
    conda:
        ENV
    params:
        code=code("apply_baselines"),
    script:
        script_file("apply_baselines")


rule bundle_ensemble:
    input:
        **{meter: expand(MODEL, meter=meter, seed=sorted(SEEDS)) for meter in METERS},
        predictions=rules.vote_ensemble.output.ensemble,
    output:
        ENSEMBLE,
    log:
        "logs/bundle_ensemble.log",
    conda:
        ENV
    params:
        code=code("bundle_ensemble"),
        grid=PHRASES["grid"],
    script:
        script_file("bundle_ensemble")


rule tabulate_essen:
    input:
        songs=phrase_corpus(),
        skipped=rules.build_essen.output.skipped,
    output:
        table1=reported("results/table1.csv", PAPER),
        skipped=reported("results/skipped_tunes.csv", PAPER),
    log:
        "logs/tabulate_essen.log",
    conda:
        ENV
    params:
        code=code("tabulate_essen"),
        corpus=ESSEN_NAME,
    script:
        script_file("tabulate_essen")


rule tabulate_phrases:
    input:
        songs=phrase_corpus(),
        predictions=[
            *rules.detect_peaks.output,
            *rules.detect_meter_peaks.output,
            *rules.vote_ensemble.output,
            *rules.apply_baselines.output,
        ],
    output:
        **{f"table{n}": reported(f"results/table{n}.csv", PAPER) for n in range(2, 7)},
        chosen_settings=reported("results/peak_settings.csv", PAPER),
    log:
        "logs/tabulate_phrases.log",
    conda:
        ENV
    params:
        code=code("tabulate_phrases"),
        corpus=ESSEN_NAME,
    script:
        script_file("tabulate_phrases")


rule plot_phrases:
    input:
        songs=phrase_corpus(),
        losses=SINGLE_LOSSES,
        single=rules.detect_peaks.output.single,
        unconstrained=rules.detect_peaks.output.single_unconstrained,
        ensemble=rules.vote_ensemble.output.ensemble,
    output:
        **{f"figure{n}": reported(f"results/figure{n}.png", PAPER) for n in range(1, 4)},
        pdf=as_pdf(*(f"results/figure{n}.png" for n in range(1, 4))),
    log:
        "logs/plot_phrases.log",
    conda:
        ENV
    params:
        code=code("plot_phrases"),
        corpus=ESSEN_NAME,
    script:
        script_file("plot_phrases")


TARGETS += [
    *rules.tabulate_essen.output,
    *rules.tabulate_phrases.output,
    *rules.plot_phrases.output,
    *rules.bundle_ensemble.output,
]
