"""The stable API for detectors, built-in ones and anyone's alike. See docs/plugins.md.

`api.pyi` lists the names. Each is imported when it is first used, so that a run loads only what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("denominator", __file__)
