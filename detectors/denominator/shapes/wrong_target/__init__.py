"""wrong-target: the work went to the wrong place."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector("wrong-target", "The work went to the wrong place.", builtin_fixtures("wrong-target"))


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
