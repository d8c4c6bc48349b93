"""The detector that this package's modules add their rules to."""

from denominator.api import Detector
from denominator.facts import builtin_fixtures

detector = Detector("confident-stub", "A placeholder poses as the real thing.", builtin_fixtures("confident-stub"))
