"""What a shell line really did: its commands' results, its runners' closing summaries, and the files that it wrote."""

from denominator.toolchains.runs.results import Execution, executions_in
from denominator.toolchains.runs.summaries import Summary, summaries_in

__all__ = ["Execution", "Summary", "executions_in", "summaries_in"]
