"""JUnit XML reports, and the test files that their cases come from."""
