"""The detector that this package's modules add their rules to."""

from denominator.api import Detector
from denominator.facts import builtin_fixtures

detector = Detector("silent-skip", "Part of the job never happened.", builtin_fixtures("silent-skip"))
