"""Write docs/rules.md and docs/rules/ from the rules, their fixtures and docs/rule-intros/.

A test fails while they are out of date.
"""

from pathlib import Path

from denominator.api import LANGUAGES, Detector, Rule
from denominator.engine.proof.prover import prove, shown_in
from denominator.engine.registry import Registry, load_registry
from denominator.render.manual import examples_of, manual_markdown

DOCS = Path(__file__).resolve().parent.parent / "docs"
NOTICE = "<!-- Written by scripts/rule_pages.py from the rules, their fixtures and docs/rule-intros/. Edit those. -->"
LEGEND = "Each tick is a sample that `detect prove` plays. TypeScript includes TSX, and JavaScript includes JSX."


def pages() -> dict[Path, str]:
    registry = load_registry()
    detectors = sorted(registry.detectors.items())
    built_in = [each for name, each in detectors if registry.code_paths[name].name == "denominator"]
    shown = shown_in(prove(registry, [rule.code for each in built_in for rule in each.rules if rule.languages]))
    return {DOCS / "rules.md": index(built_in, shown)} | {
        DOCS / "rules" / f"{detector.name}.md": detector_page(detector, registry) for detector in built_in
    }


def index(detectors: list[Detector], shown: dict[str, list[str]]) -> str:
    """`shown` holds the languages in which each rule was proven."""
    lines = [NOTICE, "", "# Rules", "", "`detect explain CODE` prints the same pages, and those of plugins."]
    for detector in detectors:
        lines += ["", f"## {detector.name}", "", detector.summary, "", "| Rule | Finds |", "|---|---|"]
        lines += [f"| {link(rule)} | {rule.summary.replace('|', '&#124;')} |" for rule in rules_of(detector)]
    lines += ["", "## Which rule reads which language", "", LEGEND, ""]
    lines += [f"| Rule | {' | '.join(LANGUAGES)} | Also |", f"|---|{':-:|' * len(LANGUAGES)}---|"]
    for rule in (rule for detector in detectors for rule in rules_of(detector) if rule.languages):
        marks = ["✓" if language in shown[rule.code] else "" for language in LANGUAGES]
        others = ", ".join(language for language in rule.languages if language not in LANGUAGES)
        lines.append(f"| {link(rule)} | {' | '.join(marks)} | {others} |")
    return "\n".join(lines) + "\n"


def detector_page(detector: Detector, registry: Registry) -> str:
    manuals = [manual_markdown(rule, examples_of(rule, registry)) for rule in rules_of(detector)]
    introduction = (DOCS / "rule-intros" / f"{detector.name}.md").read_text(encoding="utf-8")
    return "\n".join([f"{NOTICE}\n\n# {detector.name}\n\n{detector.summary}\n", introduction, *manuals])


def rules_of(detector: Detector) -> list[Rule]:
    return sorted(detector.rules, key=lambda rule: rule.code)


def link(rule: Rule) -> str:
    return f"[`{rule.code}`](rules/{rule.detector}.md#{rule.code.partition('/')[2]})"


if __name__ == "__main__":
    (DOCS / "rules").mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
