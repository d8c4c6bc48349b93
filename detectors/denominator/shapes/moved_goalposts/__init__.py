"""moved-goalposts: the run changed what judges it."""

from denominator.api import Detector, builtin_fixtures, hookimpl, import_submodules

detector: Detector = Detector(
    "moved-goalposts",
    "The run changed the tests or settings that check it.",
    builtin_fixtures("moved-goalposts"),
    guards_edits=True,
)


@hookimpl
def denominator_detector() -> Detector:
    import_submodules(__name__)
    return detector
