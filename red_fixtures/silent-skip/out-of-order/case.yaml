code: silent-skip/out-of-order
story: The site was deployed first, and built afterwards.
step: deploy
red:
  steps: [{step: deploy, run: ./deploy}, {step: build, run: make}]
green:
  steps: [{step: build, run: make}, {step: deploy, run: ./deploy}]
