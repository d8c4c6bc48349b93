"""Regular expressions that are compiled on first use.

The package has some five hundred, a run needs a few dozen, and compiling them all would be a fifth of a short run.
"""

from __future__ import annotations

import re
from typing import Any, AnyStr, cast


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, for a constant. Use its methods: it is no `re.Pattern` to `re.sub`, nor to `is`."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that later calls go straight to the compiled pattern's own method.
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found
