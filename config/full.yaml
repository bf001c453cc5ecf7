# The studies at full size. It downloads their archives, unless data.local_folder is set.

phrases:
  edition: kern
  seeds: [0, 1, 2, 3, 4, 5]
  epochs: 4
  search:
    songs: 1200  # about the size of one meter group
    learning_rate: [0.005, 0.01, 0.02]
    batch_size: [16, 32, 64]
    sequence_length: [64, 128, 256]

phrase_methods:
  steps: {unsupervised: 1500, supervised: 5000, ablation: 400, adaptation: 600}
  draws: 3
  worst_songs: 12

sections:
  corpora: [lmd_matched]
  labelled: slms
  shards: 16
