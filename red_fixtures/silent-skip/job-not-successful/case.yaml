code: silent-skip/job-not-successful
story: The build failed, and `continue-on-error` turned its conclusion into a success.
step: build
red:
  jobs: {build: {outcome: failure, conclusion: success}}
green:
  jobs: {build: {outcome: success, conclusion: success}}
