"""Svelte: a function of a script block is emptied as in its script's language."""

from denominator.languages import _components
from denominator.languages.javascript import mutate

MUTATION = mutate.MUTATION._replace(gutter=_components.gutter)
