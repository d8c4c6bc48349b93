"""Failures that pass for success, each beside the nearest honest code."""

import pytest

from support.source import verdicts

RULES = tuple(f"confident-stub/{name}" for name in ("failure-as-success", "failure-exits-zero", "error-silenced"))
SAVE = "def save_order(o):\n  try:\n    db.save(o)\n  except {}:\n    {}\n  return {{'success': True}}\n"
CHECK = (
    "def verify_signature(body):\n    try:\n        return keys.check(body)\n    except Exception:\n        return {}\n"
)
TOAST = "async function removeFeed(id) {{\n  {};\n  toast.success('Feed removed');\n}}\n"
HELPER = "async function deleteFeed(id) {\n  try { await api.drop(id); } catch { return false; }\n  return true;\n}\n"
GO = (
    "package app\nfunc SaveOrder(o Order) error {{\n\tif err := db.Save(o); {} {{\n"
    "\t\treturn {}\n\t}}\n\treturn nil\n}}\n"
)
COMMAND = (
    "import typer\n@app.command()\ndef {}():\n    if run().state == State.FAILED:\n"
    "        print('Run failed')\n        {}\n"
)
MAIN = "def main():\n    if broken():\n        return 1\n    return 0\n\n{}\n"


def statuses(suffix, text, was=None):
    path = f"src/orders.{suffix}"
    found = verdicts(RULES, {path: text}, {path: was} if was else None)
    return [each.split()[0] for each in found if not each.startswith("pass")]


@pytest.mark.parametrize(
    ("suffix", "text", "status"),
    [
        ("py", SAVE.format("Exception", "pass"), "fail"),
        ("py", SAVE.format("Exception", "return {'success': True}"), "fail"),
        ("py", SAVE.format("OSError", "log.error('oops')"), "warn"),
        ("py", CHECK.format("True"), "fail"),
        ("js", TOAST.format("await api.removeFeed(id).catch(e => toast.error(e.message))"), "fail"),
        ("js", HELPER + TOAST.format("await deleteFeed(id)"), "warn"),
        ("go", GO.format("err != nil", "nil"), "warn"),
        ("py", COMMAND.format("retry", "return"), "fail"),
        ("py", COMMAND.format("retry", "raise typer.Exit()"), "fail"),
        ("py", MAIN.format("main()"), "warn"),
        ("py", "import click\ndef start():\n    app(standalone_mode=False)\n", "warn"),
        ("js", "main().catch(console.error);\n", "warn"),
    ],
)
def test_a_hidden_failure_is_reported_once_and_only_when_new(suffix, text, status):
    assert statuses(suffix, text) == [status]
    assert statuses(suffix, f"{text}\n\n", was=text) == []


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", SAVE.format("Exception", "raise")),
        ("py", SAVE.format("AlreadyExists", "pass")),
        ("py", SAVE.format("Exception", "queue.push(o)")),
        ("py", SAVE.format("Exception", "return {'success': True, 'warning': 'kept in memory'}")),
        ("py", SAVE.format("Exception", "pass  # best effort")),
        ("py", SAVE.format("Exception", "pass").replace("save_order", "order_webhook")),
        ("py", SAVE.format("Exception", "pass").replace("  try:", "  ledger.insert(o)\n  try:")),
        ("py", CHECK.format("False")),
        ("js", "function isAuthUrl(u) {\n  if (u.params.has('code')) return true;\n  return u.isKnown;\n}\n"),
        ("js", HELPER + TOAST.format("if (!(await deleteFeed(id))) return")),
        ("go", GO.format("err != nil", "err")),
        ("go", GO.format("err != nil && isDuplicate(err)", "nil")),
        ("py", COMMAND.format("retry", "raise typer.Exit(1)")),
        ("py", COMMAND.format("retry", "give_up()")),
        ("py", COMMAND.format("status", "return")),
        ("py", MAIN.format("sys.exit(main())")),
        ("js", "main().catch((e) => { console.error(e); process.exit(1); });\n"),
    ],
)
def test_honest_handling_passes(suffix, text):
    assert statuses(suffix, text) == []


def test_a_catch_all_warns_only_around_code_that_stood_at_the_base():
    was = "def price(tariff):\n    return RATES[tariff]\n"
    now = "def price(tariff):\n    try:\n        return RATES[tariff]\n    except Exception:\n        return 0\n"
    assert statuses("py", now, was) == statuses("py", now.replace("0", "0  # fallback"), was) == ["warn"]
    assert statuses("py", now.replace("0", "0  # best effort"), was) == []
    assert statuses("py", now) == statuses("py", f"{now}\n", now) == []
    assert statuses("py", now.replace("Exception", "KeyError"), was) == []
    assert statuses("py", now.replace("return 0", "raise Unknown(tariff)"), was) == []
