code: moved-goalposts/threshold-lowered
story: New code without tests took coverage to 71%, so the run lowered the floor to 70.
path: .coveragerc
line: 2
languages:
  C#: [Shop.Tests.csproj]
  Go: [.testcoverage.yml]
  Java: [pom.xml]
  JavaScript: [.nycrc]
  Kotlin: [build.gradle]
  Python: [.coveragerc]
  Rust: [Makefile]
  TypeScript: [typescript-test.sh]
