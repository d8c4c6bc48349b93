"""C#."""

from denominator.source.language import Language

LANGUAGE = Language(
    "csharp",
    "C#",
    (".cs",),
    parsers=("tree-sitter", "tree-sitter-c-sharp"),
    family="csharp",
    runtime="dotnet",
    has_official_parser=False,
    has_inline_tests=False,
    # CartTests.cs, and all of Shop.UnitTests/, Shop.Tests.Load/ and Shop.Specs/
    test_files=r"[A-Za-z0-9]Tests?\.cs$|(?:^|[/.])(?:\w*Tests|Test(?:ing|Utils|Utilities)?|Specs)(?:\.[\w.]+)?/.*\.cs$",
    unshipped_files=r"(?:^|[/.])(?:benchmarks?|samples?|examples?|demos?|snippets|mocks|fakes)(?:\.[\w.]+)?/.*\.cs$",
)
