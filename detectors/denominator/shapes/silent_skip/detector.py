"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("silent-skip", "Part of the job never happened.", builtin_fixtures("silent-skip"))
