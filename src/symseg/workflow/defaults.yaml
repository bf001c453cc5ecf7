# What holds for a key that no config gives. config.yaml starts as a copy of this, with comments.
phrases:
  edition: abc
  max_songs: null
  grid: 16
  seeds: [0, 1, 2, 3]
  single_seed: 0
  pipelines: [one_key, transpose]
  model:
    embedding_size: 32
    hidden_size: 128
    dropout: 0.2
  epochs: 2
  request_gpu: false
  search:
    songs: 300
    learning_rate: [0.01, 0.02]
    batch_size: [16, 32]
    sequence_length: [64, 128]
  peaks:
    a: [0, 0.5, 1]
    b: [0, 0.5, 1, 2]
    skip: [1, 1.5]
    pause_distance: [1, 1.5, 2]
    peak_distance: [0, 1, 1.5]
    min_prominence: [0, 1]
phrase_methods:
  steps:
    unsupervised: 400
    supervised: 900
    ablation: 80
    adaptation: 60
  labelled_songs: [10, 30, 100, 300]
  draws: 1
  worst_songs: 6
sections:
  corpora: [demo]
  own_midi: null
  labelled: demo
  methods: [pelt, binseg]
  demo_scores: 100
  meters: ["4/4"]
  shards: 2
  timeout: 120
  penalty: validation
  cost: l2
  engine: fast
  tokenizer: {}
  granularity: 0
  noise_seed: 0
  examples: {}
leaderboard:
  corpora: []
  methods: {phrases: [], sections: []}
  trained: [phrases, sections]
user:
  phrases:
    music: null
    labels: null
    track: null
    style: null
  sections:
    music: null
    labels: null
analysis:
  music: null
  archives: []
  shards: 2
  notes: false
  granularity: 0
  unfold: false
  timeout: 120
data:
  local_folder: null
  archives: {}
