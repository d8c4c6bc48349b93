"""moved-goalposts: the run changed what judges it."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.moved_goalposts.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
