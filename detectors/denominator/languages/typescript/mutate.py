"""TypeScript's functions are emptied as JavaScript's are."""

from denominator.languages.javascript.mutate import gutter

__all__ = ["gutter"]
