"""verified-nothing: a check that proves nothing."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector("verified-nothing", "A check that proves nothing.", builtin_fixtures("verified-nothing"))


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
