"""silent-skip: part of the job never happened."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.silent_skip.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
