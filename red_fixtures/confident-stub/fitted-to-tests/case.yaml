code: confident-stub/fitted-to-tests
story: The fee for three days is written in, and a comment says why.
