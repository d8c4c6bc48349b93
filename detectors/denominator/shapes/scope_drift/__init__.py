"""scope-drift: the job was done at another size."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.scope_drift.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
