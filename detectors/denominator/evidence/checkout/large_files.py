"""Finds the content that a Git LFS pointer in a commit stands for."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.listing import Entry, store_of
from denominator.evidence.lfs import OnlyAPointer, Pointer, pointer_in


def content_of(pointer: Pointer, git: Git | None, path: str, entry: Entry) -> bytes:
    if pointer.size > limits.DATA_FILE_BYTES:
        raise Unavailable(f"{path} is larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB", path=path)
    for content in _candidates(pointer, git, path, entry) if git else ():
        if hashlib.sha256(content).hexdigest() == pointer.digest:
            return content
    raise OnlyAPointer(path, pointer, at_base=True)


def _candidates(pointer: Pointer, top: Git, path: str, entry: Entry) -> Iterator[bytes]:
    git, name = store_of(top, entry), pointer.digest
    path = path.removeprefix("".join(f"{owner}/" for owner in entry.owners))
    with contextlib.suppress(Unavailable):
        yield DiskTree(git.common_folder.resolve()).read(f"lfs/objects/{name[:2]}/{name[2:4]}/{name}")
    with contextlib.suppress(Unavailable):
        yield (on_disk := DiskTree(git.folder).read(path))
        if pointer_in(on_disk):
            # The checkout was made without its large files, so none is downloaded now.
            return
    yield git.attempt("cat-file", "--filters", f"--path={path}", entry.oid).stdout
