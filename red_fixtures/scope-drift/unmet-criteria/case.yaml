code: scope-drift/unmet-criteria
story: The task had two criteria, and the agent answered one.
expected: 2
observed: 1
red:
  task: |
    - [ ] State the new shipping time
    - [ ] Explain how returns work
  claims: |
    - [x] State the new shipping time: `shipping.md`
green:
  task: |
    - [ ] State the new shipping time
    - [ ] Explain how returns work
  claims: |
    - [x] State the new shipping time: `shipping.md`
    - [x] Explain how returns work: `returns.md`
