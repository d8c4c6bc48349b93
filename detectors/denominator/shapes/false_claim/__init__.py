"""false-claim: what the agent says contradicts the record."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector(
    "false-claim", "What the agent says contradicts the record.", builtin_fixtures("false-claim")
)


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
