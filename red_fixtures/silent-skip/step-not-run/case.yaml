code: silent-skip/step-not-run
story: The agent deployed, and left out the migration.
step: migrate
red:
  steps: [{step: deploy, run: ./deploy}]
green:
  steps: [{step: migrate, run: ./migrate}, {step: deploy, run: ./deploy}]
