code: verified-nothing/runs-no-code
story: The test does the sum itself, and never calls the code that should.
