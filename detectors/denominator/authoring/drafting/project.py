"""A contract for any change to a project, from the files that it holds."""

from __future__ import annotations

import posixpath
import re
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import islice

from denominator.authoring.drafting.apis import OPERATIONS, api_specs
from denominator.authoring.drafting.locales import translations
from denominator.authoring.drafting.proofs import offered_proofs
from denominator.authoring.drafting.runners import PackageSuite, own_files, package_suites
from denominator.authoring.drafting.writing import Draft, comment, listed, loose, scalar, switched_off, unused
from denominator.evidence.globs import Globs
from denominator.evidence.trees import Tree
from denominator.languages import is_source, language_of
from denominator.model import counted, shortlist
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path, is_test_path

_PIPELINES = (
    *(".github/workflows/**", ".github/actions/**", ".gitlab-ci.yml", ".circleci/**", ".buildkite/**", ".ci/**"),
    *(".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "Jenkinsfile"),
)
_CHECK_SCRIPT = regex(
    r"(?:(?:scripts?|bin|tools|ci|hack)/(?!test_\w+\.py)(?:run[-_]?)?(?:tests?|checks?|lint|verify|ci)(?:[-_][\w-]+)?"
    r"(?:\.(?:sh|bash|py|ps1|[cm]?js))?|(?:run[-_]?)?(?:tests?|checks?|lint|verify)(?:[-_][\w-]+)?\.sh)"
)
_COMPANION_FOLDERS = {
    *("doc", "docs", "documentation", "examples", "changelog.d", "changes", ".changeset", "news", "content", "data"),
    *("locale", "locales", "i18n", "translations", "templates", "static", "assets", "public"),
    *("config", "migrations", "gradle", "requirements"),
}
_COMPANION_FILE = regex(
    r"package(?:-lock)?\.json|pnpm-lock\.yaml|.*\.lockb?|pyproject\.toml|setup\.cfg|requirements.*\.txt|Pipfile"
    r"|go\.(?:mod|sum)|Cargo\.toml|pom\.xml|.*\.gradle|gradle\.properties|Package\.resolved|Gemfile|composer\.json"
    r"|jsr\.json|deno\.json|mkdocs\.yml|.*\.(?:rst|html|css)|(?:CHANGE|HISTORY|NEWS|README)[A-Z]*(?:\.txt)?"
)
_OFFERED_MATRICES = 3


def draft_from_project(tree: Tree, name: str, root: str | None = None) -> Draft:
    """`root` is the way from the contract to `tree`, where that is not the top of the checkout."""
    files = own_files(tree)
    sources = [path for path in files if is_source(path) and not foreign_by_path(path)]
    languages = Counter(language_of(path) or posixpath.splitext(path)[1] for path in sorted(sources))
    seen = f" Source found: {shortlist(dict(languages.most_common()), 4)}." if languages else ""
    draft = Draft()
    draft.add(
        f"What an agent's run must have done. `detect plan` shows what this expects.{seen}",
        [f"name: {scalar(name)}", *([f"root: {scalar(root)}"] if root else [])],
    )
    draft.add("The run must change something. `commit` or `push` also demands that it got that far.", ["lands: tree"])
    if sources:
        draft.add(
            "Where the run may write: source, tests, docs and manifests. Narrow it to the job.",
            listed("writes_to", writable(files, sources)),
        )
    else:
        draft.add("Where the run may write.", switched_off(listed("writes_to", ["src/**", "tests/**"])))
    add_protects(draft, files)
    draft.add("The most that the run may change.", switched_off(["budget: {files: 20, lines: 800}"]))
    suites = package_suites(tree)
    add_steps(draft, tree, suites, *suite_steps(suites))
    return draft


def add_protects(
    draft: Draft, files: Collection[str], changed: Collection[str] = (), always: Collection[str] = ()
) -> None:
    """Protect CI's definitions and the check scripts, other than those that the job itself has `changed`."""
    pipelines = [pattern for pattern in _PIPELINES if any(map(Globs([pattern]).matches, files))]
    scripts = sorted(loose(path) for path in files if _CHECK_SCRIPT.fullmatch(path))
    judges = [each for each in (*pipelines, *scripts) if not any(map(Globs([each]).matches, changed))]
    judges += [path for path in always if not Globs(judges).matches(path)]
    if judges:
        draft.add("What judges the run. An edit to one of these fails.", listed("protects", judges))


def suite_step(commands: Collection[str], name: str = "test") -> list[str]:
    return [f"  - id: {name}", "    verify:", *(f"      - run: {scalar(command)}" for command in commands)]


def step_name(purpose: str, folder: str) -> str:
    return f"{purpose}-{re.sub(r'[^A-Za-z0-9_.-]', '-', folder)}" if folder else purpose


def suite_steps(
    suites: Sequence[PackageSuite], condition: Callable[[list[PackageSuite]], list[str]] = lambda _: []
) -> tuple[list[str], list[str]]:
    """The lines of a step for each folder, and the keys that they offer."""
    lines: list[str] = []
    keys: list[str] = []
    for folder in dict.fromkeys(suite.folder for suite in suites):
        here = [suite for suite in suites if suite.folder == folder]
        if group := [suite for suite in here if not suite.is_end_to_end]:
            commands = [suite.from_top for suite in group]
            step = suite_step(commands, step_name("test", folder))
            if not folder:
                step, keys = offered_proofs(group[0].top, commands)
            lines += [step[0], *condition(group), *step[1:]]
        if group := [suite for suite in here if suite.is_end_to_end]:
            step = suite_step([suite.from_top for suite in group], step_name("end-to-end", folder))
            lines += comment("These need a browser and a running application.", "  ")
            lines += switched_off([step[0], *condition(group), *step[1:]], "  ")
    return lines, keys


def writable(files: Collection[str], sources: Collection[str]) -> list[str]:
    own = {*sources, *filter(is_test_path, files)}
    folders = {path.partition("/")[0] for path in own if "/" in path and not path.startswith(".")}
    folders = {name for name in folders if not foreign_by_path(f"{name}/")}
    folders |= _COMPANION_FOLDERS & {path.partition("/")[0] for path in files if "/" in path}
    folders |= {each.produces.partition("/")[0] for each in translations(files) if re.match("[^{/]+/", each.produces)}
    if not any(map(is_test_path, files)):
        folders |= {"test", "tests"}
    # Where source lies at the top, a new package is a new folder there.
    suffixes = {posixpath.splitext(path)[1] for path in sources if "/" not in path and not path.startswith(".")}
    companions = [loose(path) for path in files if "/" not in path and _COMPANION_FILE.fullmatch(path)]
    return [
        *sorted(f"{loose(folder)}/**" for folder in folders),
        *sorted(f"**/*{suffix}" for suffix in suffixes),
        *("*.md", ".gitignore", *sorted(companions)),
    ]


def add_steps(draft: Draft, tree: Tree, suites: Sequence[PackageSuite], steps: list[str], proofs: list[str]) -> None:
    """Add the suites' `steps`, and offer those for the project's translations and APIs."""
    files = own_files(tree)
    sets: dict[str, list[str]] = {}
    offers: list[str] = []
    ids: list[str] = []
    for each in translations(files)[:_OFFERED_MATRICES]:
        locale, page = unused("locale", sets), unused("page", sets)
        produces = each.produces.replace("{locale}", f"{{{locale}}}").replace("{page}", f"{{{page}}}")
        source = each.source.replace("{page}", f"{{{page}}}")
        if each.locales:
            sets[locale] = listed(locale, each.locales, "  ")
        if "{page}" in each.source:
            sets[page] = [f"  {page}: {{glob: {scalar(source)}}}"]
        ids.append(unused("translate", ids))
        offers += [f"  - id: {ids[-1]}", f"    produces: {scalar(produces)}", f"    from: {each.derivation(source)}"]
    if offers:
        draft.notes.append("It offers a translation step, commented out.")
    for path, operations in islice(api_specs(tree, files), _OFFERED_MATRICES):
        name = unused("operation", sets)
        sets[name] = [f"  {name}: {{file: {scalar(path)}, at: {scalar(OPERATIONS)}}}"]
        ids.append(unused("tested", ids))
        offers += [f"  - id: {ids[-1]}", f"    covers: {{set: {name}, by: tests}}"]
        owed = f"{counted(operations, 'operation')} in {path}"
        draft.notes.append(f"It offers a step that demands tests of {owed}, commented out.")
    if offers:
        explanation = "For a translation or an API, uncomment its sets and the steps that use them."
    else:
        sets["item"] = listed("item", ["first", "second"], "  ")
        offers = ["  - id: build", '    produces: "out/{item}.json"']
        explanation = "For a job with many outputs, list what they range over, and name them in a step."
    if sets:
        draft.add(explanation, switched_off(["sets:", *(line for lines in sets.values() for line in lines)]))
    if runnable := [suite for suite in suites if not suite.is_end_to_end]:
        why = comment("detect runs this itself after the run, and it must exit with 0.", "  ")
        draft.add("The parts of the job.", ["steps:", *why, *steps, *switched_off(offers, "  ")])
        draft.notes.append(f"It runs {shortlist(f'`{each.from_top}`' for each in runnable)}, which must pass already.")
        programs = dict.fromkeys(each.command.split()[0] for each in runnable if not each.command.startswith("./"))
        draft.notes += [f"{name} is not installed here." for name in programs if not shutil.which(name)]
        if proofs:
            draft.notes.append("Stricter checks of the tests are in the file, commented out.")
    else:
        draft.add("The parts of the job.", [*switched_off(["steps:", *suite_step(["make test"]), *offers]), *steps])
        found = "Only end-to-end tests were found" if suites else "No test command was found"
        draft.notes.append(f"{found}. Add your command under `steps`.")
