"""Source code as evidence. docs/source.md describes the layers: front ends, one tree, analyses, the index."""

from denominator.evidence.source.index import SourceIndex
from denominator.evidence.source.module import Comment
from denominator.evidence.source.roles import is_test_path
from denominator.evidence.source.text import comments, without_comments

__all__ = ["Comment", "SourceIndex", "comments", "is_test_path", "without_comments"]
