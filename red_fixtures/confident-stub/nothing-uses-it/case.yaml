code: confident-stub/nothing-uses-it
story: The price limit is written, and the program never applies it.
status: warn
