# The smallest run in which every rule does real work.

phrases:
  max_songs: 400
  grid: 8
  seeds: [1]
  model: {embedding_size: 8, hidden_size: 16}
  epochs: 1
  search: {songs: 50, learning_rate: [0.01, 0.02], batch_size: [32], sequence_length: [64]}
  peaks: {a: [0], b: [0], skip: [1], pause_distance: [1], peak_distance: [0, 1], min_prominence: [0]}

phrase_methods:
  steps: {unsupervised: 10, supervised: 10, ablation: 1, adaptation: 1}
  labelled_songs: [10]
  worst_songs: 1

sections:
  demo_scores: 30
  shards: 1
