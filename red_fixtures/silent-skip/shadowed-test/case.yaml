code: silent-skip/shadowed-test
story: A second test got the name of the first, which would have failed.
