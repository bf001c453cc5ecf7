description: The sections, subsections and phrases of whole corpora, for the target `analysis`.
type: object
additionalProperties: false
properties:
  music:
    description: A file, folder or archive of your own MIDI, MusicXML, kern or ABC.
    type: [string, "null"]
  archives:
    description: Names from `data.archives`, such as clean_midi.
    type: array
    uniqueItems: true
    items: {type: string}
  shards:
    description: The parts into which each corpus is cut, for parallel jobs.
    type: integer
    minimum: 1
  notes:
    description: Whether to write a table with a row for each note as well.
    type: boolean
  granularity:
    description: Above 0 gives more and shorter segments.
    type: number
    minimum: -100
    maximum: 100
  unfold:
    description: Whether scores are reported as they are played, with their repeats written out.
    type: boolean
  timeout:
    description: Seconds after which one piece is given up and reported.
    type: number
    exclusiveMinimum: 0
