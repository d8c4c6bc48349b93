code: silent-skip/step-failed
story: The migration failed, and the script went on.
step: migrate
red:
  steps: [{step: migrate, run: ./migrate, exit: 1}]
green:
  steps: [{step: migrate, run: ./migrate, exit: 1}, {step: migrate, run: ./migrate}]
