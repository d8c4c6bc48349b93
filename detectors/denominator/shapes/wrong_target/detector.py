"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("wrong-target", "The work went to the wrong place.", builtin_fixtures("wrong-target"))
