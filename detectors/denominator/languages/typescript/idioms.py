"""How production code is written in TypeScript."""

from denominator.languages.javascript import idioms

IDIOMS = idioms.IDIOMS._replace(is_duck_typed=False)
