set -e
pytest
