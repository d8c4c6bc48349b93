"""The detector that this package's modules add their rules to."""

from denominator.api import Detector, builtin_fixtures

detector = Detector("moved-goalposts", "The run changed what judges it.", builtin_fixtures("moved-goalposts"))
