# Give each product in input.csv a category.
name: data-job

sets:
  # Read as it was before the run, so a shorter input does not make a smaller job.
  sku: {file: input.csv, at: sku}

writes_to: "out/**"

steps:
  - id: classify
    # TSV, JSON Lines, a JSON array, SQLite and Parquet work too.
    produces: out/products.csv
    rows:
      set: sku
      key: sku
      # No blanks, and no N/A or TODO.
      filled: [category]
      # Not one answer for every row.
      varies: [category]
