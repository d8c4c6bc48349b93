code: silent-skip/orphaned-tests
story: A new file of tests is not added to the build.
languages:
  Rust: [Cargo.toml]
  Swift: [Shop.xcodeproj/project.pbxproj]
