"""verified-nothing: a check that proves nothing."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.verified_nothing.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
