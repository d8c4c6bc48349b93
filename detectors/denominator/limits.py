"""Bounds on input, each above what real projects bring. docs/limits.md states them for users."""

MIB = 1024 * 1024

CONTRACT_BYTES = 4 * MIB
YAML_NODES = 2_000_000
NESTING = 200
MATRIX_CELLS = 1_000_000
DATA_FILE_BYTES = 64 * MIB
SOURCE_BYTES = 2 * MIB
COMMAND_OUTPUT_BYTES = 16 * MIB
RESPONSE_BYTES = 32 * MIB
REDIRECTS = 10
UNPACKED_BYTES = 1024 * MIB
