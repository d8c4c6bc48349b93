"""confident-stub: a placeholder poses as the real thing."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.confident_stub.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
