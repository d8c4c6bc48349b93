"""wrong-target: the work went to the wrong place."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.wrong_target.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
