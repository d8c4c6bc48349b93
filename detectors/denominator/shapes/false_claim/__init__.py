"""false-claim: what the agent says contradicts the record."""

from denominator.api import Detector, hookimpl, import_submodules
from denominator.shapes.false_claim.detector import detector


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
