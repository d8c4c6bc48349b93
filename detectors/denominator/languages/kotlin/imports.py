"""Kotlin's files use each other as Java's do."""

from denominator.languages.java.imports import JavaImports


class KotlinImports(JavaImports):
    companion = "Companion"


IMPORTS = KotlinImports()
