# Build an API to its OpenAPI file, with a test for each operation.
# Tell the agent to name each test after its operation: test_list_pets, or it("list pets …"), for listPets.
name: api

sets:
  # An operation with no operationId is not counted.
  operation: {file: openapi.yaml, at: "paths.*.*.operationId"}

# The spec says what the job is.
protects: openapi.yaml

steps:
  - id: tested
    # A skipped, empty or commented-out test does not count.
    covers: {set: operation, by: tests}

  - id: suite
    verify: {run: python -m pytest -q, timeout: 300}
