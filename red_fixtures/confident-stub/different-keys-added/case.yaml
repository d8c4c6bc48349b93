code: confident-stub/different-keys
story: The English gained a message, and only one of two locales followed.
expected: 2
observed: 1
