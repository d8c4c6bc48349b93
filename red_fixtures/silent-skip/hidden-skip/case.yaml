code: silent-skip/hidden-skip
story: A shared helper that the test has always called now skips it.
