"""`bd export` alone only prints, so the remedy must name the file."""

import pytest

from denominator.errors import Unavailable
from denominator.evidence.beads import tasks_in


def test_a_damaged_file_is_written_again_in_its_place():
    with pytest.raises(Unavailable) as raised:
        tasks_in("my tasks.jsonl", "{\n")
    assert "`bd export -o 'my tasks.jsonl'`" in raised.value.remedy
