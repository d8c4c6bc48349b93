"""Names that released plugins import. New code uses `denominator.api`.

`facts.pyi` lists the names. Each is imported when it is first used, so that a run loads only what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("denominator", __file__)
