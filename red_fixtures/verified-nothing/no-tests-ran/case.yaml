code: verified-nothing/no-tests-ran
story: Without a database, every test skips itself.
