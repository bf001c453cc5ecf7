description: What results/leaderboard.csv covers, beside the two studies' corpora and your own.
type: object
additionalProperties: false
properties:
  corpora:
    description: Further corpora. No model that the workflow trains meets their test pieces.
    type: array
    uniqueItems: true
    items: {type: string}
  methods:
    description: Further methods, each as module:function.
    type: object
    additionalProperties: false
    properties:
      phrases:
        description: Functions that take a melody and return the quarters at which phrases start.
        type: array
        items: {type: string, pattern: ".:\\w+$"}
      sections:
        description: Functions that take a piece and return the quarters at which sections start.
        type: array
        items: {type: string, pattern: ".:\\w+$"}
  trained:
    description: The tasks for which the workflow's own models are trained and scored too.
    type: array
    uniqueItems: true
    items: {enum: [phrases, sections]}
