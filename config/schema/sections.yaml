description: Sections of MIDI files.
type: object
additionalProperties: false
properties:
  corpora:
    description: The corpora that are filtered and segmented.
    type: array
    uniqueItems: true
    items: {type: string}
  own_midi:
    description: A folder or archive of your own MIDI files. It runs as the corpus `own`.
    type: [string, "null"]
  labelled:
    description: The corpus on which the methods are scored.
    type: string
  methods:
    description: The methods whose boundaries are written for each of `corpora`, ours or as module:function.
    type: array
    uniqueItems: true
    items: {type: string}
  demo_scores:
    description: The number of tunes in the demo corpus.
    type: integer
    minimum: 1
  meters:
    description: The time signatures that a file may use, or null for any. SLMS is never filtered.
    type: [array, "null"]
    minItems: 1
    items: {type: string, pattern: "^[1-9][0-9]*/[1-9][0-9]*$"}
  shards:
    description: The number of parts into which a corpus is cut, and so of parallel jobs.
    type: integer
    minimum: 1
    maximum: 256
  timeout:
    description: The seconds after which one file is given up and reported.
    type: number
    exclusiveMinimum: 0
    maximum: 1000000
  penalty:
    description: The cost of a change point for `pelt` and `binseg`, or `validation` to choose it there.
    anyOf:
      - {type: number, exclusiveMinimum: 0}
      - {const: validation}
  cost:
    description: The cost function, by its name in ruptures. All but l2 run in ruptures itself.
    enum: [l2, l1, normal, rbf, rank, ar, mahalanobis, clinear]
  engine:
    description: Our array code, or MidiTok and ruptures themselves. Both give the same boundaries.
    enum: [fast, ruptures]
  tokenizer:
    description: Settings for MidiTok's TokenizerConfig, which docs/thesis.md lists.
    type: object
    additionalProperties:
      description: A switch, a number, a list of numbers, or rows of numbers.
      type: [boolean, integer, array]
      items: {type: [integer, array], items: {type: integer}}
  granularity:
    description: Above 0, `unsupervised` and `supervised` give more and shorter sections.
    type: number
  noise_seed:
    description: The seed of the noise in Table 7.2 and Figures 7.1 and 7.2.
    type: integer
    minimum: 0
  examples:
    description: For a corpus, the file that its figures show, as filter_report.csv names it.
    type: object
    additionalProperties:
      description: A kept file.
      type: string
