description: Where the corpora come from.
type: object
additionalProperties: false
properties:
  local_folder:
    description: A folder that holds the archives under their `file` names. If set, nothing is downloaded.
    type: [string, "null"]
  archives:
    description: Changes to the archives that the corpora name.
    type: object
    additionalProperties:
      description: One archive.
      type: object
      additionalProperties: false
      required: [file, url, sha256]
      properties:
        file:
          description: Its name in `local_folder`.
          type: string
        url:
          description: Its address.
          type: string
          pattern: ^https?://
        sha256:
          description: The digest of the file or, given `members`, of those members.
          type: string
          pattern: ^[0-9a-f]{64}$
        members:
          description: Patterns for the members to verify, where the archive isn't byte-stable. One that starts with ! excludes.
          type: array
          items: {type: string}
