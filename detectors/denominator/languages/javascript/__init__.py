"""JavaScript."""

from denominator.source.language import Language

LANGUAGE = Language("javascript", "JavaScript", (".js", ".jsx", ".mjs", ".cjs"))
