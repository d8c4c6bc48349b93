code: silent-skip/undeclared-package
story: The run used a package, and did not add it to the manifest.
status: warn
