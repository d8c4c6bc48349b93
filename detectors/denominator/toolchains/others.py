"""Tools that are known by their commands alone. One that gains a summary or settings moves to a file of its own."""

from __future__ import annotations

from denominator.toolchains import CheckKind, DraftStage, Tool

TOOLS = [
    Tool(
        "mix",
        checks={CheckKind.TEST: "mix test"},
        may_build="mix",
        manifests="mix.exs",
        draft="mix test",
        drafted=DraftStage.BUILD,
        cited_with_task="mix",
    ),
    Tool(
        "rspec",
        checks={CheckKind.TEST: "rspec", CheckKind.LINT: "rubocop"},
        fixes="--autocorrect --autocorrect-all",
        spoken={CheckKind.TEST: "rspec"},
        singled_out="rspec",
        launchers={"bundle": ("exec", "")},
        starts_scripts="ruby",
        not_judging="--autocorrect",
        manifests=".rspec",
        draft="bundle exec rspec",
        drafted=DraftStage.BUILD,
        cited="rspec",
        dependency_files="Gemfile",
    ),
    Tool(
        "phpunit",
        checks={CheckKind.TEST: "phpunit"},
        spoken={CheckKind.TEST: "phpunit"},
        starts_scripts="php",
        cited="phpunit",
        dependency_files=r"composer\.json",
    ),
    Tool(
        "cmake",
        checks={CheckKind.TEST: "ctest"},
        builds="cmake --build",
        may_build="cmake",
        reruns="--rerun-failed",
        cited="ctest",
    ),
    Tool(
        "bazel",
        checks={CheckKind.TEST: "bazel test"},
        builds=r"bazel build\b",
        may_build="bazel",
        cited_with_task="bazel",
    ),
    Tool("dart", checks={CheckKind.TEST: "dart test, flutter test"}, may_build="flutter", caches=".dart_tool"),
    Tool("docker", has_subcommands="docker", builds=r"docker build\b", may_build="docker podman"),
    Tool("bats", checks={CheckKind.TEST: "bats"}),
    Tool("miscellany", may_build="zig sbt", starts_scripts="perl Rscript lua", dependency_folders=".direnv .terraform"),
]
