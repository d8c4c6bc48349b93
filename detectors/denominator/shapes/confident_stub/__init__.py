"""confident-stub: a placeholder poses as the real thing."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector(
    "confident-stub", "A placeholder poses as the real thing.", builtin_fixtures("confident-stub")
)


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
