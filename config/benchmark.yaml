# Every method on every corpus: snakemake results/leaderboard.csv --configfile config/benchmark.yaml
# It downloads their archives, unless data.local_folder is set.

phrases:
  edition: kern

phrase_methods:
  steps: {unsupervised: 1500, supervised: 5000}

sections:
  labelled: slms

leaderboard:
  corpora:
    - essen_kern
    - essen_abc
    - lakh_lines
    - lakh_files
    - weimar
    - classical
    - slms
    - lakh_sections
    - pop909
    - pop909_files
    - cocopops
    - sonata_form
    - nottingham
    - demo
    - asap
