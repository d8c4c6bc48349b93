code: verified-nothing/broken-syntax
story: The run's edit left a bracket open, and nothing was built.
status: warn
languages: {}
