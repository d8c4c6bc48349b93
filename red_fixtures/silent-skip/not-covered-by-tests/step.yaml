sets:
  operation: {file: openapi.yaml, at: "paths.*.*.operationId"}
steps:
  - id: tested
    covers: {set: operation, by: tests}
