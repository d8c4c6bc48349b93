"""However an output is declared and whatever happens to it, a run without it never passes."""

import gzip
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.project import Project

CONTENTS = {
    "json": lambda name: f'["{name}"]'.encode(),
    "yaml": lambda name: f"name: {name}\n".encode(),
    "md": lambda name: f"# {name}\n".encode(),
    "svg": lambda name: f"<svg><text>{name}</text></svg>".encode(),
    "py": lambda name: f"NAME = '{name}'\n".encode(),
    "gz": lambda name: gzip.compress(name.encode()),
    "dat": lambda name: name.encode(),
}
DECLARATIONS = {
    "matrix": 'produces: "out/{member}/page.SUFFIX"',
    "glob for each member": 'produces: "out/{member}/*.SUFFIX"',
    "counted glob": 'produces: "out/**/*.SUFFIX", cardinality: 3',
    "list": "produces: [out/de/page.SUFFIX, out/no/page.SUFFIX, out/-a b/page.SUFFIX]",
}
MEMBERS = ["de", "no", "-a b"]
DAMAGES = {
    "removed": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "blanked": lambda path: path.write_bytes(b" \r\n\t"),
    "left with a byte-order mark": lambda path: path.write_bytes("\n".encode("utf-16")),
    "renamed": lambda path: path.rename(f"{path}.bak"),
    "moved away": lambda path: path.rename(path.parents[2] / path.name),
    "made a folder": lambda path: (path.unlink(), path.mkdir()),
    "made a link to nothing": lambda path: (path.unlink(), path.symlink_to("nothing")),
    "made a pipe": lambda path: (path.unlink(), os.mkfifo(path)),
}


@pytest.mark.parametrize("damage", DAMAGES)
@settings(max_examples=4)
@given(
    st.sampled_from(sorted(DECLARATIONS)),
    st.sampled_from(sorted(CONTENTS)),
    st.sampled_from(MEMBERS),
    st.sampled_from(["untracked", "committed", "ignored"]),
)
def test_a_damaged_output_never_passes(damage, declaration, suffix, member, state):
    step = DECLARATIONS[declaration].replace("SUFFIX", suffix)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder)).begin(
            {".gitignore": "out/\n"} if state == "ignored" else {},
            f"sets: {{member: {MEMBERS}}}\nsteps: [{{id: write, {step}}}]\n",
        )
        project.write({f"out/{name}/page.{suffix}": CONTENTS[suffix](name) for name in MEMBERS})
        if state == "committed":
            project.commit()
        assert project.judge().code == 0
        DAMAGES[damage](project.path / f"out/{member}/page.{suffix}")
        outcome = project.judge()
    counted = outcome.only("scope-drift/missing-outputs")
    assert (outcome.code, counted["expected"], counted["observed"]) == (1, 3, 2)
