# snakemake --profile profiles/slurm --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
retries: 2
latency-wait: 30
rerun-incomplete: true
# sacct hangs on a cluster without an accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

# A group asks for the sum of its jobs' GPUs, but they would all use the first. With this limit, which
# holds for each allocation, they take turns on one.
resources: {gpu: 1}
set-resource-scopes: {gpu: local}

# Jobs of a few seconds share an allocation with their neighbours in the graph.
groups:
  build_essen: essen
  split_by_meter: essen
  tokenize_songs: essen
  train_lstm: training
  compute_losses: paper
  detect_peaks: paper
  detect_meter_peaks: paper
  vote_ensemble: paper
  apply_baselines: paper
  bundle_ensemble: paper
  tabulate_essen: paper
  tabulate_phrases: paper
  plot_phrases: paper
  train_model: learning
  rank_phrase_methods: studies
  inspect_phrase_methods: studies
  tokenize_shard: tokens
  detect_change_points: shards
  predict: shards
  gather_boundaries: section_tables
  describe_example: section_tables
  tabulate_thesis_scores: section_tables
  rank_section_methods: section_tables
  copy_section_leaderboard: section_tables
  score_form: section_tables
  plot_song: section_tables
  score_corpus: leaderboard
  rank_methods: leaderboard
group-components:
  training: 7
  learning: 2
  paper: 2
  studies: 2
  tokens: 4
  shards: 12
  section_tables: 8

# Memory (MB) and run time (minutes) are at least twice what the logs show for Essen and the Lakh
# samples, with the time scaled up to the whole Lakh archives. Both grow with each attempt.
set-resources:
  build_essen: &small {mem_mb: attempt * 1000, runtime: attempt * 5}
  split_by_meter: *small
  tokenize_songs: *small
  search_grid: {mem_mb: attempt * 2000, runtime: attempt * 40}
  train_lstm: {mem_mb: attempt * 2000, runtime: attempt * 10}
  compute_losses: &medium {mem_mb: attempt * 2000, runtime: attempt * 5}
  detect_peaks: *small
  detect_meter_peaks: *small
  vote_ensemble: *small
  apply_baselines: *small
  bundle_ensemble: *small
  tabulate_essen: *small
  tabulate_phrases: *small
  plot_phrases: *small
  train_model: &long {mem_mb: attempt * 3000, runtime: attempt * 60}
  train_shipped_phrases: &phrases {mem_mb: attempt * 2000, runtime: attempt * 120}
  train_phrase_seed: *phrases
  leave_out_traditions: *phrases
  compare_left_out: *medium
  compare_phrase_seeds: *medium
  rank_phrase_methods: *medium
  inspect_phrase_methods: *medium
  vary_label_count: *long
  ablate_phrase_cues: *long
  compare_traditions: *long
  build_corpus: {mem_mb: attempt * 3000, runtime: attempt * 40}
  tokenize_shard: *medium
  sweep_penalties: *medium
  detect_change_points: *medium
  predict: {mem_mb: attempt * 2000, runtime: attempt * 15}
  gather_boundaries: *small
  describe_example: *medium
  tabulate_thesis_scores: *medium
  rank_section_methods: *medium
  copy_section_leaderboard: *small
  score_form: *medium
  plot_song: *medium
  tune_section_settings: *long
  cross_validate_sections: *long
  ablate_sections: *long
  train_shipped_sections: *long
  cross_validate_shipped_sections: *long
  collect_beat_examples: {mem_mb: attempt * 2000, runtime: attempt * 10}
  # Minutes with a GPU, and hours without.
  train_tracker: {mem_mb: attempt * 16000, runtime: attempt * 1440}
  train_melody_finder: {mem_mb: attempt * 2000, runtime: attempt * 30}
  train_solo_sections: *long
  rank_user_phrases: *medium
  find_duplicates: *medium
  score_corpus: *medium
  rank_methods: *medium
  list_user_files: *small
  copy_user_model: *small
  count_pieces: {mem_mb: attempt * 1000, runtime: attempt * 30}
  # For up to 5,000 MIDI files in a shard.
  analyze_shard: {mem_mb: attempt * 2000, runtime: attempt * 30}
  join_analysis: {mem_mb: attempt * 1000, runtime: attempt * 60}
