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
  epochs: 6
  request_gpu: false
  search:
    songs: 500
    learning_rate: [0.01, 0.02]
    batch_size: [16, 32]
    sequence_length: [128, 256]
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
user:
  phrases:
    music: null
    labels: null
    track: null
  sections:
    music: null
    labels: null
data:
  local_folder: null
  archives:
    essen:
      file: essen-folksong-collection.tar.gz
      url: https://github.com/ccarh/essen-folksong-collection/archive/2d0ca75e87dc7a725556c8090e3681c1fa3a0452.tar.gz
      sha256: 3465f10b73976daa9b9edc2a565d3f44172ae1052768735d9c03b2f71eb220ef
      members: ["*.krn"]
    slms:
      file: slms-annotations.tar.gz
      url: https://github.com/m-malandro/SLMS/archive/ff5029cfadf7fa59669e3ee11a50b62d47c98f4f.tar.gz
      sha256: ac08e9617e8ca823f63cd168b8163bf310adcebd014236a6c0d1da3354781382
      members:
        - v1.0.0/markers_qn - 7802 files.json
        - v1.0.0/SLMS loose (train val test split) - 6134 files.json
    lmd_matched:
      file: lmd_matched.tar.gz
      url: http://hog.ee.columbia.edu/craffel/lmd/lmd_matched.tar.gz
      sha256: 621ff830aed771f469e5bfa13dc12a33c6ed69090adeda63d0b5c47783af0191
    lmd_full:
      file: lmd_full.tar.gz
      url: http://hog.ee.columbia.edu/craffel/lmd/lmd_full.tar.gz
      sha256: 6fcfe2ac49ca08f3f214cec86ab138d4fc4dabcd7f27f491a838dae6db45a12b
    clean_midi:
      file: clean_midi.tar.gz
      url: http://hog.ee.columbia.edu/craffel/lmd/clean_midi.tar.gz
      sha256: de1bb64cbc0cf35545a05b5c3e786aa6890cfa144edffc4b827ff41bf8c33dc5
