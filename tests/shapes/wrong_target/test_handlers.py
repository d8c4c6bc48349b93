import pytest

from denominator.shapes.wrong_target.handlers import judge_handlers
from support.source import checks, verdicts

HEAD = """\
from helpers import wipe
from stores import Base


class Drafts(Base):
    def __init__(self, drafts_repository: Table, posts_repository, archive: Table, db):
        self.drafts_repository = drafts_repository
        self._injected = drafts_repository
        self.posts_repository = posts_repository
        self.archive = archive
        self.db = db

    @property
    def current(self):
        return self.drafts_repository

    def _forget(self, store, key):
        store.delete(key)
        self._forget(store, key)

    def on_delete(self, key):
"""
OTHERS = {
    "helpers.py": "def wipe(store, key):\n    del store[key]\n",
    "stores.py": "class Base:\n    def drop(self, key):\n        self.drafts_repository.delete(key)\n",
}
DELETE = "self.drafts_repository.delete(key)"
HOLDS, MISSES = ["pass handler-misses-target"], ["fail handler-misses-target"]


def handler(target="drafts_repository", via=(), symbol="Drafts.on_delete", path="drafts.py"):
    return {"symbol": f"{path}::{symbol}", "writes_to": target} | ({"via": via} if via else {})


def files(body):
    return {**OTHERS, "drafts.py": HEAD + "".join(f"        {line}\n" for line in body.split("\n"))}


def judged(body, **declared):
    return verdicts(judge_handlers, files(body), handlers=[handler(**declared)])


@pytest.mark.parametrize(
    "body",
    [
        DELETE,
        f"return {DELETE}",
        "self.drafts_repository[key] = None",
        "del self.drafts_repository[key]",
        "self.drafts_repository.filter(id=key).delete()",
        "self.drafts_repository.get_or_create(key)",
        "self._injected.deleteById(key)",
        "self.current.delete(key)",
        "store = self.posts_repository\nstore = self.drafts_repository\nstore.delete(key)",
        "with self.drafts_repository.transaction() as tx:\n    tx.delete(key)",
        "draft = self.drafts_repository.get(key)\ndraft.gone = True\ndraft.save()",
        "self._forget(self.drafts_repository, key)",
        "self._forget(key=key, store=self.drafts_repository)",
        "wipe(self.drafts_repository, key)",
        "self.drop(key)",
        f"seen = set()\nseen.add(key)\nevent = Event(key)\nevent.kind = 'gone'\n{DELETE}",
        "drafts_repository = connect()\ndrafts_repository.add(key)",
        f"later(lambda: {DELETE})",
        "later(self.drafts_repository.delete, key)",
        f"def work():\n    {DELETE}\nlater(work)",
        f"seen = []\nseen.append(key)\nself.log.info(key)\nself.posts_repository.get(key)\n{DELETE}",
    ],
)
def test_a_write_to_the_target_is_followed(body):
    assert judged(body) == HOLDS


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "self.posts_repository.delete(key)",
        "self.drafts_repository.get(key)",
        "self.drafts_repository.get_post(key)",
        "self.drafts_repository.execute('SELECT 1')",
        "drafts_repository = self.posts_repository\ndrafts_repository.delete(key)",
        "store = self.drafts_repository\nstore = self.posts_repository\nstore.delete(key)",
        "self._forget(self.posts_repository, key)",
        "self.posts_repository.save(self.drafts_repository.get(key))",
        "save(self.drafts_repository.get(key))",
        "print(self.drafts_repository.delete)",
        f"def never_called():\n    {DELETE}",
        f"return\n{DELETE}",
        "self.old_drafts_repository.delete(key)",
    ],
)
def test_anything_less_fails(body):
    assert judged(body) == MISSES


@pytest.mark.parametrize(
    ("second", "status"),
    [
        ("self.posts_repository.delete(key)", "fail"),
        ("self.archive.delete(key)", "fail"),
        ("self.events.publish(key)", "warn"),
        ("self.busy = False", "warn"),
    ],
)
def test_a_second_write_fails_only_on_a_sibling(second, status):
    assert judged(f"{DELETE}\n{second}") == [f"{status} handler-writes-elsewhere"]


def test_stores_of_one_parent_are_siblings_but_the_parent_is_not():
    assert judged("self.db.draft.delete(key)\nself.db.commit()", target="db.draft") == HOLDS
    both = "self.db.draft.delete(key)\nself.db.post.delete(key)"
    assert judged(both, target="db.draft") == ["fail handler-writes-elsewhere"]


def test_via_adds_a_verb():
    assert judged("self.drafts_repository.purge(key)") == MISSES
    assert judged("self.drafts_repository.purge(key)", via=("purge",)) == HOLDS


def test_changing_only_what_was_read_warns():
    assert judged("rows = self.drafts_repository.all()\nrows.remove(key)") == ["warn handler-misses-target"]


def test_the_message_says_what_is_written_instead():
    [check] = checks(judge_handlers, files("self.posts_repository.delete(key)"), handlers=[handler()])
    assert check.message == "Drafts.on_delete does not write to drafts_repository: it writes to posts_repository"


def test_a_handler_that_is_gone_fails_and_an_unreadable_one_is_unchecked():
    assert judged(DELETE, symbol="Drafts.remove") == judged(DELETE, path="nowhere.py") == ["fail handler-gone"]
    assert judged("delete(:") == ["unchecked handler-misses-target"]


def test_a_module_can_be_the_store():
    store = "_rows = {}\n\ndef delete(key):\n    _rows.pop(key)\n"
    view = "import draft_store, post_store\n\ndef on_delete(key):\n    draft_store.delete(key)\n"
    project = {"draft_store.py": store, "post_store.py": store, "drafts.py": view}
    declared = [handler("draft_store", symbol="on_delete")]
    assert verdicts(judge_handlers, project, handlers=declared) == HOLDS
    project["drafts.py"] += "    post_store.delete(key)\n"
    assert verdicts(judge_handlers, project, handlers=declared) == ["fail handler-writes-elsewhere"]
