"""The docs' contracts load, their commands work and their links lead somewhere. New pages are found by themselves."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import pairwise, product, takewhile
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
import yaml
from markdown_it import MarkdownIt

from denominator.cli.arguments import parse
from denominator.cli.demo import tiny_png
from denominator.contract.loader import load_contract, read_contract
from denominator.contract.settings_loader import choose_settings
from denominator.engine.registry import load_registry

CHECKOUT = Path(__file__).resolve().parent.parent
WRITTEN = ("*.md", "docs/*.md", "docs/rule-intros/*.md", "contracts/README.md")
PAGES = sorted(page for pattern in WRITTEN for page in CHECKOUT.glob(pattern))
RULE_PAGES = sorted(CHECKOUT.glob("docs/rules/*.md"))
# A CI file, some of its steps or a pre-commit file. Any other YAML is taken for a contract, so a typo cannot hide one.
OTHER_YAML = re.compile(
    r"\A(#.*\n|\s)*- |^(on|jobs|repos|permissions|with|env|run):|^[ -]*(uses|runs-on|script):", re.M
)
# These need an agent, a runner's variables or the example plugin, so they are only parsed.
NEEDS_MORE = re.compile(r"^detect (step|hook)\b|--transcript|--jobs|\$|licence-header")
PLACEHOLDERS = {"FORMAT": "json", "FORMAT=PATH": "json=report.json", "DIR": ".", "N": "1"}


@cache
def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fences(page, *languages):
    return [token for token in tokens(page) if token.type == "fence" and token.info in languages]


def label(page):
    return page.relative_to(CHECKOUT).as_posix()


def contracts():
    return [
        pytest.param(fence.content, id=f"{label(page)}:{fence.map[0] + 1}")
        for page in PAGES
        for fence in fences(page, "yaml", "yml")
        if not OTHER_YAML.search(fence.content)
    ]


def command_lines():
    """Each call of `detect` in a shell block or a workflow's `run`."""
    blocks = [fence for page in PAGES for fence in fences(page, "sh", "bash", "shell", "console", "yaml", "yml")]
    text = "\n".join(fence.content for fence in blocks).replace("\\\n", " ")
    calls = re.findall(r"(?:^[ $-]*|run: |&& |; |\$\(|\b(?:if|until|while) (?:! )?)(detect(?: .*)?)$", text, re.M)
    return sorted({shlex.join(words_of(call)) for call in calls})


def mentions():
    """Each `detect …` in running text, where capitals stand for values and brackets mark what is optional."""
    spans = [token.content for page in PAGES for token in tokens(page) if token.type == "code_inline"]
    return sorted({span for span in spans if span.startswith("detect ")})


def words_of(line):
    """The words of the line's first command."""
    lexer = shlex.shlex(re.sub(r' \d>.*|^([^(]*)\)"$', r"\1", line), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(takewhile(lambda word: word.strip("();<>|&"), lexer))


def anchors(page):
    found, seen = set(), Counter()
    for opening, title in pairwise(tokens(page)):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", "".join(part.content for part in title.children).lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def broken_links(page):
    links = [
        token.attrs.get("href") or token.attrs["src"]
        for token in tokens(page)
        if token.tag in ("a", "img") and token.attrs
    ]
    for link in links:
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if not address.scheme and not (target.exists() and unquote(address.fragment) in {"", *anchors_of(target)}):
            yield link


def anchors_of(target):
    return anchors(target) if target.suffix == ".md" else ()


def readme_contract():
    return next(each.content for each in fences(CHECKOUT / "README.md", "yaml") if each.content.startswith("# step"))


def screenshots():
    sets = yaml.safe_load(readme_contract())["sets"]
    paths = [f"out/{d}/{lang}/{n}.png" for d, lang, n in product(sets["device"], sets["locale"], range(1, 6))]
    return {path: tiny_png(path.encode()) for path in paths}


def provide_revisions(project, option, written):
    """Make the history that an example takes for granted: `HEAD~3`, `origin/main`, `v1.0..v1.1`."""
    for name, commit in zip(written.split(".."), ("base", "HEAD"), strict=False):
        if name.startswith("HEAD~"):
            # `--from` names the commit with the work, and `--base` the one before it.
            for _ in range(int(name.removeprefix("HEAD~") or 1) - (option == "--base")):
                project.commit()
        elif name not in ("HEAD", "main", "base"):
            project.git("tag", name, commit)


def text_of(svg):
    """The picture's words, less the number of rules, which every new rule changes."""
    cells = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return re.sub(r"\d+ rules", "rules", " ".join(" ".join(cell.text or "" for cell in cells).split()))


def test_the_search_finds_each_kind_of_example():
    assert readme_contract() in [case.values[0] for case in contracts()]
    assert "detect start --fresh" in command_lines()
    assert "detect explain CODE" in mentions()


@pytest.mark.parametrize("text", contracts())
def test_a_contract_loads(text):
    vocabulary = load_registry().vocabulary
    if text.startswith("# detect.yaml"):
        assert choose_settings(text.encode(), text.encode(), vocabulary).contracts
        return
    contract = load_contract(read_contract("step.yaml", text.encode(), vocabulary), "step.yaml", vocabulary, None)
    assert len(contract.steps) == len(yaml.safe_load(text).get("steps", ()))


@pytest.mark.parametrize("line", command_lines())
def test_a_command_line_works(line, project):
    words = shlex.split(line)[1:]
    options = parse(words)
    if NEEDS_MORE.search(line):
        assert options.command
        return
    named = [] if options.command == "init" else getattr(options, "contract", None) or ["step.yaml"]
    project.begin({"src/app.py": "LIMIT = 1\n", **dict.fromkeys(named, readme_contract())})
    project.commit(screenshots())
    for option, value in pairwise(words):
        if option in ("--base", "--from"):
            provide_revisions(project, option, value)
    outcome = project.detect(*words)
    assert outcome.code == 0, outcome.out + outcome.err


@pytest.mark.parametrize("span", mentions())
def test_a_mentioned_command_exists(span):
    words = [PLACEHOLDERS.get(word, word) for word in words_of(re.sub(r"[\[\]…]", "", span))[1:]]
    if len(words) == 1 and not words[0].startswith("-"):
        words.append("--help")  # a command's name, without the operands that it may need
    if {"--help", "--version"} & set(words):
        with pytest.raises(SystemExit, match="0"):
            parse(words)
    else:
        assert parse(words).command


@pytest.mark.parametrize("page", PAGES + RULE_PAGES, ids=label)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b_c`\n\n[1](#a-b_c) [2](page.md#gone) ![3](gone.svg) `[4](code.md)` [5](.)\n")
    assert list(broken_links(page)) == ["page.md#gone", "gone.svg"]


def test_the_generated_reference_is_current():
    pages = runpy.run_path(str(CHECKOUT / "scripts/reference_pages.py"))["pages"]()
    assert {page.name for page in pages} == {"commands.md", "contract.md", "action.md"}
    stale = [label(page) for page, text in pages.items() if page.read_text(encoding="utf-8") != text]
    assert not stale, "run python scripts/reference_pages.py"


def test_the_examples_for_contributors_work_as_written(tmp_path):
    for folder in ("detectors", "red_fixtures"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    for fence in fences(CHECKOUT / "CONTRIBUTING.md", "python", "text"):
        heading, _, text = fence.content.partition("\n")
        path = tmp_path / heading.removeprefix("# ")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def python(*words):
        done = subprocess.run([sys.executable, *words], cwd=tmp_path / "detectors", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    codes = "confident-stub/random-fallback,scope-drift/too-many-deletions"
    assert "2 rules proven" in python("-m", "denominator", "prove", "--select", codes)
    summary = "from denominator.toolchains import ava; print([s.passed for _, s in ava._summaries('  3 tests passed')])"
    assert python("-c", summary).strip() == "[3]"


def test_the_readme_shows_what_no_contract_gives(project):
    shown = fences(CHECKOUT / "README.md", "text")[0].content
    source = "".join(re.findall(r"\d │ (.*\n)", shown))
    outcome = project.begin().write({"billing.py": source}).detect()
    assert outcome.code == 1
    assert " ".join(shown.split()) in " ".join(outcome.out.split())


def test_the_readme_shows_what_its_contract_gives():
    shown = (CHECKOUT / "docs/report.svg").read_text(encoding="utf-8")
    played = runpy.run_path(str(CHECKOUT / "scripts/report_svg.py"))["picture"]()
    assert "made 34 of 210 declared outputs" in text_of(played)
    assert text_of(shown) == text_of(played), "run python scripts/report_svg.py"
    assert re.findall(r"https?://[^\"]*", shown) == ["http://www.w3.org/2000/svg"]


def test_the_readme_contract_accepts_the_whole_job(project):
    outcome = project.begin(contract=readme_contract()).write(screenshots()).judge("--strict")
    assert outcome.code == 0
    assert outcome.only("scope-drift/missing-outputs", "pass")["observed"] == 210


def example(page, heading, language="yaml"):
    """The first block of that language under the heading."""
    section = (CHECKOUT / "docs" / page).read_text(encoding="utf-8").split(f"## {heading}\n")[1]
    return re.search(f"```{language}\n(.*?)```", section, re.DOTALL)[1]


def counts(outcome):
    checks = json.loads(outcome.out)["checks"]
    return {(each["step"], each["observed"], each["expected"]) for each in checks if each["status"] == "fail"}


def test_the_migration_recipe_counts_what_is_left(project):
    old = {f"src/{name}.js": f"export const {name} = 1;\n" for name in "ab"}
    project.begin({**old, "tsconfig.json": "{}"}, example("recipes.md", "Migrate files"))
    project.write({"src/a.js": None, "src/a.ts": "export const a: number = 1;\n"})
    assert counts(project.judge()) == {("convert", 1, 2), ("remove-originals", 1, 2)}
    project.write({"src/b.js": None, "src/b.ts": "export const b: number = 1;\n"})
    assert project.judge("--strict").code == 0


def test_the_data_recipe_refuses_missing_and_blank_rows(project):
    files = {"input.csv": "sku,name\nA1,Kettle\nB2,Spade\n"}
    project.begin(files, example("recipes.md", "A data job"))

    def classified(**categories):
        rows = "".join(f"{sku},{category},red\n" for sku, category in categories.items())
        return project.write({"out/products.csv": f"sku,category,colour\n{rows}"}).judge("--strict")

    assert ("classify", 1, 2) in counts(classified(A1="kitchen"))
    assert [code.partition("/")[0] for code in classified(A1="kitchen", B2="").codes()] == ["confident-stub"]
    assert classified(A1="kitchen", B2="garden").code == 0


def test_the_waiver_holds_once_it_is_accepted(project):
    project.begin().write({"app/export.py": "class NoOpExporter: ...\n"})
    assert project.judge().codes() == ["confident-stub/noop-name"]
    project.write({"app/export.py": example("findings.md", "Waive it", "python")})
    assert "moved-goalposts/new-waiver" in project.judge().codes()
    assert project.judge("--trust-edits", "--strict").only("confident-stub/noop-name", "waived")
    assert project.commit().judge("--base", "HEAD", "--all", "--strict").code == 0


def test_the_trial_of_the_hook_refuses_a_stub(project):
    trial = fences(CHECKOUT / "docs/hooks.md", "sh")[1].content
    script = f'detect() {{ "{sys.executable}" -m denominator "$@"; }}\n{trial}'
    project.begin().write({"app/export.py": "class NoOpExporter: ...\n"})
    done = subprocess.run(["sh", "-c", script], cwd=project.path, capture_output=True, text=True, check=False)
    assert (done.returncode, "NoOpExporter" in done.stderr) == (2, True), done.stderr
