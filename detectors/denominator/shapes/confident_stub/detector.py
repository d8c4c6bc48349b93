"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("confident-stub", "A placeholder poses as the real thing.", builtin_fixtures("confident-stub"))
