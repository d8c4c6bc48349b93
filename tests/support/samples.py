"""Sample files and schemas of outside formats, which are kept beside the checkout and not in it."""

from pathlib import Path

import pytest

_SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"


def sample(relative_path: str) -> Path:
    """The sample's path. Where it is absent, the calling test is skipped."""
    path = _SAMPLES / relative_path
    if not path.exists():
        pytest.skip(f"needs ../shared/samples/{relative_path} beside the checkout", allow_module_level=True)
    return path.resolve()
