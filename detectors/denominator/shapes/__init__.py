"""The built-in detectors: one package a failure shape."""
