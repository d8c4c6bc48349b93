waive:
  - {code: confident-stub, reason: fine for now}
