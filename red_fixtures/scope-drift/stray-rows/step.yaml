sets:
  sku: {file: input.csv, at: sku}
steps:
  - id: classify
    produces: out.csv
    rows: {set: sku, key: sku, filled: category, varies: category}
