code: confident-stub/unfinished-translation
story: The German reminder no longer says who sent it.
expected: 2
observed: 1
