code: silent-skip/uncollected-test
story: The test is declared in a way that its runner passes over.
