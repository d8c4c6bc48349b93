"""Maven, with Surefire and Failsafe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from denominator.patterns import regex
from denominator.toolchains import CheckKind, DraftStage, Limit, Tool
from denominator.toolchains._summary import Found, Summary, added_up, lines, quoted
from denominator.toolchains.gradle import BUILDS, RUNS_TESTS

if TYPE_CHECKING:
    from denominator.evidence.trees import Tree

_OFF_PROPERTIES = ("skipTests", "skipExec", "testFailureIgnore", "maven.test.skip", "maven.test.failure.ignore")
_MAY_RUN = regex(r"^(?:Test|IT)|(?:Tests?|IT|Case|Contract|Suite)\.|Base")


def _summaries(text: str) -> Found:
    level = r"(?:\[[A-Z]+\] +)?"
    figures = r"Tests run: (\d{1,9}), Failures: (\d{1,9}), Errors: (\d{1,9}), Skipped: (\d{1,9})"
    totals = lines(rf"{level}{figures}(.*)", text)
    modules = [each for each in totals if "Time elapsed" not in each[5]] or totals
    parts = []
    for each in modules:
        ran, failed, errors, skipped = map(int, each.groups()[:4])
        parts.append(Summary("maven", quoted(each), max(ran - failed - errors - skipped, 0), failed, errors, skipped))
    idle = lines(
        rf"{level}(?:No tests to run\.|Tests are skipped\.)|\[ERROR\] .*No tests (?:matching|were exec).*", text
    )
    broken = lines(rf"{level}BUILD FAILURE", text)
    is_unmatched = any("[ERROR]" in each[0] for each in idle)
    if broken and not is_unmatched and not any(part.has_failures for part in parts):
        parts.append(Summary("maven", quoted(broken[0]), errors=1, has_counts=False))
    if parts or idle:
        yield (modules or idle or broken)[0].start(), added_up(parts or [Summary("maven", quoted(idle[-1]))])


def _owns(file: str, keys: tuple[str, ...]) -> bool:
    if keys[-2:-1] == ("properties",):
        return file == "pom.xml" and keys[-1] in _OFF_PROPERTIES
    return file == "pom.xml" and ("maven-surefire-plugin" in keys[:-1] or "maven-failsafe-plugin" in keys[:-1])


def _passes_over(tree: Tree, path: str) -> bool:
    """Unless a pom has patterns of its own. A class that is named as a base runs through its heirs."""
    module, _, inside = path.partition("src/test/")
    if not inside or _MAY_RUN.search(inside.rpartition("/")[2]) or not tree.exists(f"{module}pom.xml"):
        return False
    poms = [tree.read(each) for each in (f"{module}pom.xml", "pom.xml") if tree.exists(each)]
    return b"abstract " not in tree.read(path) and not any(b"<include" in each or b"<suite" in each for each in poms)


TOOLS = [
    Tool(
        "maven",
        "jvm",
        aliases={"mvnw": "mvn"},
        variables="mvn",
        builds=f"mvnw?{BUILDS}",
        builders="mvn mvnw",
        spoken={CheckKind.TEST: "mvn test"},
        runs_tasks="mvn",
        tests_in_build=True,
        delegates="mvn",
        starts=f"mvnw?{RUNS_TESTS}",
        options={
            Limit.OFF: "-DskipTests -Dmaven.test.skip -Dmaven.test.failure.ignore -DtestFailureIgnore",
            Limit.NAMES: "-Dtest -DexcludedGroups -Dgroups",
        },
        picks="-pl --projects",
        not_judging="-DskipTests -Dmaven.test.skip",
        lenient=r"-D(?:maven\.test\.failure\.ignore|testFailureIgnore)(?:=true)?",
        name_lists="-Dtest",
        summaries=_summaries,
        # [ERROR] shop.FeeTest.heavy -- Time elapsed: 0.01 s <<< FAILURE!
        failed_test=r"^\[ERROR\] (\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!",
        hints=("Tests run:", "No tests ", "Tests are skipped", "BUILD FAILURE"),
        printed_by="mvn mvnw",
        is_piecewise=True,
        settings_files={"xml": r"pom\.xml"},
        owns=_owns,
        passes_over=_passes_over,
        keys={Limit.INCLUDES: "include", Limit.EXCLUDES: "exclude", Limit.NAMES: "excludedGroups groups"},
        off_keys=" ".join(f"{key}=true" for key in ("skip", *_OFF_PROPERTIES)),
        floors="minimum",
        ceilings="maxAllowedViolations",
        manifests="pom.xml",
        draft=lambda project: (
            "./mvnw test" if "mvnw" in project.files else "mvn test" if "pom.xml" in project.files else ""
        ),
        drafted=DraftStage.BUILD,
        cited="mvn",
        dependency_files=r"pom\.xml",
    )
]
