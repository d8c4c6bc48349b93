#!/bin/sh
set -e
rm old.log || true
pytest -q
