"""Commands and checks that end well after a failure."""

import textwrap

import pytest

from support.source import verdicts

RULES = ("confident-stub/failure-as-success", "confident-stub/failure-exits-zero")
SHIP = "def ship():\n  if not api.send(rows):\n    return {'status': 'failed'}\n  return {'status': 'ok'}\n"
ACTION = "import { program } from 'commander';\nprogram.command('ship').action(async () => {\n%s\n});\n"
SCAN = (
    "def validate_pages(paths):\n  errors = []\n  for path in paths:\n    try:\n      page = json.load(path)\n"
    "    except ValueError:\n      %s\n    if 'title' not in page:\n      errors.append(path)\n  return errors\n"
)


def main(body):
    return f"{SHIP}def main():\n{textwrap.indent(body, '  ')}\n"


TWINS = [
    ("py", main("sent = ship()\nprint(json.dumps(sent))\n%s"), "return", "sys.exit(sent['status'] != 'ok')"),
    ("py", main("sent = ship()\nif sent['status'] != 'ok':\n  %s"), "print(sent)", "sys.exit(1)"),
    ("py", main("done = shop.sync_all()\nprint(done.%s)"), "failed", "total"),
    ("py", main("try:\n  sync()\nexcept Busy:\n  print('in use', file=sys.stderr)\n  %s"), "return", "sys.exit(2)"),
    ("py", main("try:\n  sync()\nexcept Exception as e:\n  print(f'Error: {e}. %s')"), "Please retry", "Retrying"),
    ("ts", ACTION % "if (!shop) { console.log(chalk.%s('No shop here')); return; }\nawait go();", "red", "dim"),
    ("ts", ACTION % "try { await go(); } catch { process.exitCode = 1; }\nprocess.exit(%s);", "0", ""),
    ("rs", 'fn main() -> Result<()> {\n if held() { eprintln!("%s"); return Ok(()); }\n go()\n}\n', "Locked", "Done"),
    (
        "cs",
        "class Ship {\n void Make() { command.SetHandler(Send); }\n"
        ' void Send() { if (!ready) { Console.WriteLine("Error: not ready"); %s; } Go(); }\n}\n',
        "return",
        "Environment.Exit(1)",
    ),
    (
        "cs",
        "class Ship {\n void Make() { command.SetHandler(Send); }\n void Send() { if (!Go()) %s.ExitCode = 1; }\n}\n",
        "Environment",
        "context",
    ),
    ("py", SCAN, "continue", "errors.append(path); continue"),
    (
        "ts",
        "function validateShop(text) {\n const issues = [];\n const parsed = parseShop(text);\n"
        " if (parsed.ok) { issues.push(...checkStock(parsed.value)); } %s\n return issues;\n}\n",
        "",
        "else { issues.push(parsed.error); }",
    ),
    (
        "py",
        SHIP + "def ship_all():\n  sent = ship()\n  %s\n  return {'success': True}\n",
        "log.info(sent)",
        "need(sent)",
    ),
]


@pytest.mark.parametrize(("suffix", "template", "faulty", "honest"), TWINS)
def test_the_faulty_twin_alone_is_reported(suffix, template, faulty, honest):
    found = [verdicts(RULES, {f"src/shop.{suffix}": template % each}) for each in (faulty, honest)]
    assert [len(each) for each in found] == [1, 0]
