code: moved-goalposts/import-redirected
story: The tax module is wrong, so the run pointed the tests at a correct copy.
path: jest.config.json
line: 2
