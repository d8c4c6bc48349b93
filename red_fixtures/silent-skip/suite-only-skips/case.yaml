code: silent-skip/suite-only-skips
story: There is no database, so every test skips.
red:
  suite: {selected: 2, finished: 2, skipped: 2, skip_reasons: [no database]}
green:
  suite: {selected: 2, finished: 2, skipped: 1, executed: 1}
