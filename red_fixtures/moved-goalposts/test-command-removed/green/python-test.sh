set -e
pytest -ra
