# Every setting, with the values of the default run, which needs no network.
# Presets in config/ override some of them: snakemake --configfile config/full.yaml

# The paper: an ensemble of LSTM prediction errors, on the Essen folksongs.
phrases:
  edition: abc  # abc ships inside music21; kern is the paper's own, and is downloaded
  max_songs: null  # a number takes a fixed sample, for a trial run
  grid: 16  # how many frames a whole note has; the paper calls it alpha
  seeds: [0, 1, 2, 3]  # one model for each seed and meter group; Multi-Temp uses the first
  single_seed: 0  # for Single-Temp, the one model of all meters
  pipelines: [one_key, transpose]  # the ways to prepare songs, which the seeds take in turn
  model:
    embedding_size: 32
    hidden_size: 128
    dropout: 0.2
  epochs: 2
  request_gpu: false  # ask the cluster for a GPU to train on; a local one is used anyway
  # Every combination is trained, and the lowest validation loss wins.
  search:
    songs: 300  # the training songs that the search uses; null takes all
    learning_rate: [0.01, 0.02]
    batch_size: [16, 32]
    sequence_length: [64, 128]
  # Every combination is tried, and the best validation F wins. Distances are in bars.
  peaks:
    a: [0, 0.5, 1]  # the weight of the next frame in the paper's Eq. 2
    b: [0, 0.5, 1, 2]  # the weight of the frame before the last
    skip: [1, 1.5]  # no peak may lie this near either end of the song
    pause_distance: [1, 1.5, 2]  # no peak may lie this near a rest; the paper calls it delta
    peak_distance: [0, 1, 1.5]  # no peak may lie this near a more prominent one
    min_prominence: [0, 1]  # a peak must stand out by more than this

# Our own phrase methods, on the corpus that `phrases` chooses.
phrase_methods:
  steps:  # how long each model trains; about 300 steps go once through Essen
    unsupervised: 400
    supervised: 900
    ablation: 80  # for each of the six models that show what a group of cues is worth
    adaptation: 60  # the most for adapting a model to a few labels or to another tradition
  labelled_songs: [10, 30, 100, 300]  # how many labelled songs to try, besides none and all
  draws: 1  # how many random samples of each of those sizes are averaged
  worst_songs: 6  # how many of the worst validation songs are pictured

# The thesis: PCA novelty and change points, on MIDI.
sections:
  # The corpora to filter and segment: demo (fiddle tunes from music21), lmd_matched, clean_midi,
  # or any with labelled sections, such as slms.
  corpora: [demo]
  # A folder or archive of your own MIDI files, which then runs as the corpus `own`.
  own_midi: null
  # The corpus on which the methods are scored in detail, and their models trained.
  labelled: demo
  # The methods whose boundaries are written for each corpus. The leaderboard has them all.
  methods: [pelt, binseg]
  demo_scores: 100  # how many tunes the corpus `demo` has
  # A file with any other time signature is left out; null accepts all. SLMS is never filtered.
  meters: ["4/4"]
  # The parts into which a corpus is cut, for parallel jobs.
  shards: 2
  # Seconds after which one file is given up and reported.
  timeout: 120
  # The cost of a change point: higher gives fewer sections. A number, or `validation`.
  penalty: validation
  # l2, or another of ruptures' costs: l1, normal, rbf, rank, ar, mahalanobis, clinear.
  cost: l2
  # `ruptures` runs MidiTok and ruptures themselves: the same boundaries, thousands of times slower.
  engine: fast
  # MidiTok's settings for `pelt` and `binseg`, such as {num_velocities: 8}; see docs/thesis.md.
  tokenizer: {}
  # Above 0, `unsupervised` and `supervised` give more and shorter sections.
  granularity: 0
  noise_seed: 0
  # The file that a corpus's figures show, as {corpus: a name from its filter_report.csv}.
  # By default it is the one at the 90th percentile of length.
  examples: {}

# results/leaderboard.csv: every method on the corpora of the two studies above, on your own, and on:
leaderboard:
  # Further corpora, from docs/corpora.md. config/benchmark.yaml lists them all.
  corpora: []
  # Further methods, each as module:function.
  methods:
    phrases: []
    sections: []
  # The tasks for which the models that the workflow trains are scored beside the shipped ones.
  trained: [phrases, sections]

# Your own labelled music. Each task that is given some gets a leaderboard
# in results/<task>/user_<task>/.
user:
  phrases:
    # A file, folder or archive of MIDI, MusicXML, kern or ABC.
    music: null
    # A table or a folder of boundaries, as for `symseg evaluate`. If null, the files' own marks.
    labels: null
    # The melody's track, by name or by number from 1. If null, it is chosen for each piece.
    track: null
    # Whose phrases the labels mark: line or texture. If null, it is judged for each piece.
    style: null
  sections:
    music: null
    labels: null

# The target `analysis`: sections, subsections and phrases of every piece, in results/analysis/.
analysis:
  music: null  # a file, folder or archive of your own
  archives: []  # from docs/data.md, such as clean_midi or lmd_full
  shards: 2  # parallel jobs for each; on a cluster, give a job at most 5,000 MIDI files
  notes: false  # also write a table with a row for each note
  granularity: 0
  unfold: false  # report scores as they are played
  timeout: 120  # seconds after which one piece is given up and reported

data:
  # A folder that holds the archives below under their `file` names. If null, an archive is
  # downloaded when a corpus needs it.
  local_folder: null
  # Each corpus names its archives; docs/data.md lists them. To use another copy, change any of
  # `file`, `url`, `sha256` and `members`, as in {clean_midi: {file: part.tar.gz, sha256: ...}}.
  archives: {}
