code: scope-drift/same-evidence
story: One edited page is offered as the evidence for everything.
status: warn
red:
  task: |
    - [ ] State the new shipping time
    - [ ] Explain how returns work
  claims: |
    - [x] State the new shipping time: `shipping.md`
    - [x] Explain how returns work: `shipping.md`
green:
  task: |
    - [ ] State the new shipping time
    - [ ] Explain how returns work
  claims: |
    - [x] State the new shipping time: `shipping.md`
    - [x] Explain how returns work: `returns.md`
