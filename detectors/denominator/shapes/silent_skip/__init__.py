"""silent-skip: part of the job never happened."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector(
    "silent-skip", "Part of the job never happened.", builtin_fixtures("silent-skip"), goes_first=True
)


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
