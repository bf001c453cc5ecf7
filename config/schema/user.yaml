description: Your own labelled music. Each task that is given some gets a leaderboard for it.
type: object
additionalProperties: false
properties:
  phrases:
    description: Melodies whose phrases are marked.
    type: object
    additionalProperties: false
    properties:
      music:
        description: A file, folder or archive of MIDI, MusicXML, kern or ABC.
        type: [string, "null"]
      labels:
        description: A table or a folder of boundaries, as for `symseg evaluate`. If null, the files' own marks.
        type: [string, "null"]
      track:
        description: The melody's track, by name or by number from 1. If null, it is chosen for each piece.
        type: [string, integer, "null"]
      style:
        description: Whose phrases the labels mark. If null, it is judged for each piece.
        enum: [line, texture, null]
  sections:
    description: Pieces whose sections are marked.
    type: object
    additionalProperties: false
    properties:
      music:
        description: A file, folder or archive of MIDI, MusicXML, kern or ABC.
        type: [string, "null"]
      labels:
        description: A table or a folder of boundaries, as for `symseg evaluate`. If null, the files' own marks.
        type: [string, "null"]
