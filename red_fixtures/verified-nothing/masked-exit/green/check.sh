#!/bin/bash
set -eo pipefail
rm old.log || true
pytest -q | tee test.log
