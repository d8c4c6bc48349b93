"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("false-claim", "What the agent says contradicts the record.", builtin_fixtures("false-claim"))
