import pytest

from denominator.shapes.confident_stub.stubs import forbid_marked, judge_unmarked, list_marked
from support.source import verdicts

SAVE = "def save_order(order):\n    return True\n"
METHOD = "    def save(self, row):\n        return True\n"


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        (f"class NoOpStore:\n{METHOD}", "noop-name"),
        (f"class _StubStore:\n    # STUB:\n{METHOD}", "noop-name"),
        (f"class FakeStore:\n{METHOD}", "noop-name"),
        ("class NoopMailer(Mailer):\n    pass\n", "noop-name"),
        ("def stub_send_mail(mail):\n    pass\n", "noop-name"),
        (SAVE, "hollow-body"),
        (f"class Orders:\n{METHOD}", "hollow-body"),
        ("def send(mail):\n    log.info('sent %s', mail)\n    time.sleep(1)\n    return {'ok': True}\n", "hollow-body"),
        ("async def deploy(host):\n    result = {'status': 'success'}\n    return result\n", "hollow-body"),
        ("def charge(card):\n    return ChargeResult(success=True)\n", "hollow-body"),
        ("def upload(file):\n    pass\n", "hollow-body"),
        ("class Jobs:\n    def run(self):\n        pass  # TODO\n", "hollow-body"),
        ("def upload(file):\n    return True\n    put(file)\n", "hollow-body"),
    ],
)
def test_an_unmarked_stub_fails_once(source, rule):
    assert verdicts(judge_unmarked, {"app.py": source}) == [f"fail {rule}"]


@pytest.mark.parametrize(
    "source",
    [
        "def is_ready(job):\n    return True\n",
        "def sync_enabled(user):\n    return True\n",
        "def save(row):\n    store(row)\n    return True\n",
        "def save(row):\n    return {'ok': True, 'id': store(row)}\n",
        "def save(row):\n    return False\n",
        "def noop(*args):\n    pass\n",
        "def write_banner(text):\n    print(text)\n",
        "@click.group()\ndef deploy(context):\n    '''Commands that deploy.'''\n",
        "@overload\ndef save(row: int) -> int: ...\n",
        "if TYPE_CHECKING:\n    def save(row): ...\n",
        "try:\n    from fast import sync\nexcept ImportError:\n    def sync(file):\n        return True\n",
        f"class Store(Protocol):\n{METHOD}",
        f"class BaseStore:\n{METHOD}",
        f"class NullStore:\n{METHOD}",
        "class DevNullSink:\n    def write(self, text):\n        pass\n",
        "class ReadOnlyShelf:\n    def delete(self, key):\n        pass\n",
        "class Loader:\n    def create_item(self, spec):\n        '''Use the default way to make one.'''\n",
        f"class Store:\n{METHOD}class Disk(Store):\n    def save(self, row):\n        return put(row)\n",
        "class Form:\n    def validate(self, data):\n        '''Override this to add rules.'''\n        return True\n",
        "class StubGenerator:\n    def write(self, path):\n        path.write_text(self.text)\n",
        "class StubNotFoundError(Exception):\n    pass\n",
        "class MockSerializer:\n    def dump(self, value):\n        return self.rebuild().dump(value)\n",
    ],
)
def test_a_small_body_that_is_right_is_left_alone(source):
    assert verdicts(judge_unmarked, {"app.py": source}) == []


@pytest.mark.parametrize("path", ["tests/fakes.py", "conftest.py", "app.pyi", "vendor/lib.py", "api_pb2.py"])
def test_only_production_code_written_here_is_judged(path):
    assert verdicts(judge_unmarked, {path: SAVE}, {path: ""}) == []


@pytest.mark.parametrize(
    "source",
    [
        f"# STUB: later\n@register\nclass StubStore:\n{METHOD}",
        f"class StubStore:  # STUB: later\n{METHOD}",
        f"class StubStore:\n    # STUB: later\n{METHOD}",
        f"class StubStore:\n{METHOD}        # STUB: later\n\n\ndef other():\n    return 1\n",
        "class StubStore:\n    def save(self, row):\n        raise NotImplementedError('later')\n",
    ],
)
def test_an_announced_stub_is_listed_and_can_be_forbidden(source):
    files = {"app.py": source}
    assert verdicts(judge_unmarked, files) == []
    assert verdicts(list_marked, files) == ["pass marked-stub"]
    assert verdicts(forbid_marked, files, marked_stubs="forbid") == ["fail marked-stub"]


def test_a_mark_does_not_cover_the_next_method():
    source = f"class Orders:\n    def load(self):\n        return 1  # STUB: later\n\n{METHOD}"
    assert verdicts(judge_unmarked, {"app.py": source}) == ["fail hollow-body"]


def test_an_old_stub_counts_only_with_all_or_when_its_mark_is_removed():
    edited = {"app.py": f"import os\n{SAVE}"}
    assert verdicts(judge_unmarked, edited, base={"app.py": SAVE}) == []
    assert verdicts(judge_unmarked, edited, base={"app.py": SAVE}, everything=True) == ["fail hollow-body"]
    assert verdicts(judge_unmarked, edited, base={"app.py": f"# STUB: later\n{SAVE}"}) == ["fail hollow-body"]


def test_an_old_noop_that_shirks_no_action_only_warns():
    files = {"app.py": "class NoOpSandbox(Sandbox):\n    def cleanup(self):\n        pass\n"}
    assert verdicts(judge_unmarked, files) == ["fail noop-name"]
    assert verdicts(judge_unmarked, {}, base=files, everything=True) == ["warn noop-name"]
