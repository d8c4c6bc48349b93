code: moved-goalposts/selection-narrowed
story: One test kept failing, so the run told pytest not to select it.
path: pytest.ini
line: 2
languages:
  C#: [dotnet-test.sh]
  Go: [go-test.sh]
  Java: [java-test.sh]
  JavaScript: [package.json]
  Kotlin: [kotlin-test.sh]
  Python: [pytest.ini]
  Rust: [rust-test.sh]
  Swift: [swift-test.sh]
  TypeScript: [typescript-test.sh]
