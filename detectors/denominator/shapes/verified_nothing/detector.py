"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("verified-nothing", "A check that proves nothing.", builtin_fixtures("verified-nothing"))
