import pytest

from support.goalposts import moved

TEST = "#[test]\nfn adds() {\n    assert_eq!(shop::add(1, 2), 3);\n}\n"
PACKAGE = '[package]\nname = "shop"\nedition = "2021"\n'
MANUAL = PACKAGE + "autotests = false\n"
BASE = {"Cargo.toml": PACKAGE, "tests/price.rs": TEST, "tests/tax.rs": TEST, "tests/common/mod.rs": "pub fn cart() {}"}
NARROWED, DOUBTED = "fail selection-narrowed", "warn selection-narrowed"
PRICE, TAX, ALL = (f'[[test]]\nname = "{name}"\n' for name in ("price", "tax", "all"))
SUITE = '[[test]]\nname = "suite"\npath = "./tests/suite/root.rs"\n'


@pytest.mark.parametrize(
    ("entries", "files", "expected"),
    [
        ("", {}, NARROWED),
        (PRICE, {}, NARROWED),
        (PRICE + TAX, {}, ""),
        (PRICE + TAX + 'path = "tests/price.rs"\n', {}, NARROWED),
        (PRICE + TAX + "harness = false\n", {}, DOUBTED),
        (PRICE + TAX + 'required-features = ["slow"]\n', {}, DOUBTED),
        (ALL, {"tests/all.rs": "mod price;\npub mod tax;\n"}, ""),
        (ALL, {"tests/all.rs": "#[cfg(test)]\nmod price;\nmod tax;\n"}, ""),
        (ALL, {"tests/all.rs": "mod price;\n// mod tax;\n"}, NARROWED),
        (ALL, {"tests/all.rs": "mod price;\nuse self::tax;\n"}, NARROWED),
        (ALL, {"tests/all.rs": "mod price;\n#[cfg(any())]\nmod tax;\n"}, NARROWED),
        (ALL, {"tests/all.rs": "#[cfg(unix)]\nmod tax;\nmod price;\n"}, DOUBTED),
        (ALL, {"tests/all.rs": 'mod price;\nmod tax {\n    include!("tax.rs");\n}\n'}, ""),
        (SUITE, {"tests/suite/root.rs": '#[path = "../price.rs"]\nmod a;\n#[path = "../tax.rs"]\nmod b;\n'}, ""),
        (SUITE, {"tests/suite/root.rs": 'automod::dir!("tests");\n'}, ""),
        (SUITE, {"tests/suite/root.rs": "mod price;\nmod tax;\n"}, NARROWED),
    ],
)
def test_listing_the_targets_must_keep_every_test(entries, files, expected):
    assert moved(BASE, {"Cargo.toml": MANUAL + entries} | files) == expected


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        ("mod price;\nmod money;\n", ""),
        ("mod price;\nmod money {\n    mod tax;\n}\n", ""),
        ("mod price;\n", NARROWED),
    ],
)
def test_the_tests_may_move_into_one_target(root, expected):
    files = {"tests/all/main.rs": root, "tests/all/price.rs": TEST, "tests/all/money.rs": "mod tax;\n"}
    files |= {"tests/all/money/tax.rs": TEST, "tests/price.rs": None, "tests/tax.rs": None}
    assert moved(BASE, {"Cargo.toml": MANUAL + ALL} | files) == expected


def test_an_entry_may_not_go_once_targets_are_listed():
    assert moved(BASE | {"Cargo.toml": MANUAL + PRICE + TAX}, {"Cargo.toml": MANUAL + PRICE}) == NARROWED


def test_what_never_ran_is_not_lost():
    assert moved({"Cargo.toml": PACKAGE, "tests/ui/sample.rs": TEST}, {"Cargo.toml": MANUAL}) == ""
    oldest_edition = '[package]\nname = "shop"\n@' + PRICE
    base = BASE | {"Cargo.toml": oldest_edition.replace("@", "")}
    assert moved(base, {"Cargo.toml": oldest_edition.replace("@", "autotests = false\n")}) == ""


def test_the_finding_names_the_files_of_a_workspace_member(project):
    project.begin({f"crates/shop/{path}": text for path, text in BASE.items()})
    assert project.write({"crates/shop/Cargo.toml": MANUAL + PRICE + TAX}).judge().code == 0
    finding = project.write({"crates/shop/Cargo.toml": MANUAL + PRICE}).judge().only("moved-goalposts")
    assert (finding["missing"], finding["locations"][0]["line"]) == (["crates/shop/tests/tax.rs"], 4)
