"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("scope-drift", "The job was done at another size.", builtin_fixtures("scope-drift"))
