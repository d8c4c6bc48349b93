code: moved-goalposts/trigger-removed
story: The tests failed on the pull request, so the run made the workflow manual.
path: .github/workflows/ci.yml
line: 1
