# Store screenshots: every shot, for every device, in every locale, and a listing for each locale.
name: store-assets

sets:
  # Read from the copy at the base, so a run that trims store.yaml still owes the whole job.
  device: {file: store.yaml, at: devices}
  locale: {file: store.yaml, at: locales}
  shot: {range: [1, 5]}

writes_to: "out/**"

steps:
  - id: screenshots
    # The full matrix, matched by name. Each file must be a whole PNG.
    produces: "out/{device}/{locale}/{shot}.png"
    # Last release's pictures do not count. Use `some` if a run may leave pictures as they were.
    fresh: all
    # A locale that fell back to English gives the same bytes twice.
    distinct: true

  - id: listings
    produces: "out/listing/{locale}.txt"
    lacks: [Lorem ipsum, TODO]
