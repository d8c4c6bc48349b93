"""scope-drift: the job was done at another size."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector(
    "scope-drift", "The run did less, or more, than was asked.", builtin_fixtures("scope-drift")
)


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
