import pytest

from denominator.evidence.formats.fences import without_fences


@pytest.mark.parametrize(
    ("text", "words", "blocks", "ends_in_block"),
    [
        ("a\n```py\ncode\n```\nb", "a b", 1, False),
        ("````\n```\ncode\n```\n````\n~~~\n```\n~~~", "", 2, False),
        ("- ```\n  code\n  ```\n> ```\n> code\n> ```\nb", "b", 2, False),
        ("tab\n    ```kotlin\n    code\n    ```\nb", "tab b", 1, False),
        ("a ```b``` c\n```d```", "a ```b``` c ```d```", 0, False),
        ("a\n```\ncode", "a", 1, True),
        ("a\n```\n\n", "a", 1, True),
    ],
)
def test_code_blocks_are_left_out_and_counted(text, words, blocks, ends_in_block):
    lines, *rest = without_fences(text)
    assert (" ".join(lines).split(), *rest) == (words.split(), blocks, ends_in_block)
