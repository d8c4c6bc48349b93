code: verified-nothing/passes-gutted
story: The test only says what the sum is not, so a function that returns nothing passes it.
path: calc.py
line: 1
expected: 1
observed: 0
red:
  answers:
    pytest: {text: 1 passed in 0.01s}
    vitest run calc.test.ts: {text: ok}
    jest calc.test.js: {text: ok}
    mvn test: {text: ok}
    gradle test: {text: ok}
    go test: {text: ok}
    cargo test: {text: ok}
    swift test: {text: ok}
    dotnet test: {text: ok}
green:
  answers:
    dotnet test: {text: ok, variants: [{when: {Calc.cs: Add}, exit: 1, text: failed}]}
    pytest:
      text: 1 passed in 0.01s
      variants: [{when: {calc.py: def add}, exit: 1, text: 1 failed in 0.01s}]
    vitest run calc.test.ts: {text: ok, variants: [{when: {calc.ts: add}, exit: 1, text: failed}]}
    jest calc.test.js: {text: ok, variants: [{when: {calc.js: add}, exit: 1, text: failed}]}
    mvn test: {text: ok, variants: [{when: {Calc.java: add}, exit: 1, text: failed}]}
    gradle test: {text: ok, variants: [{when: {Calc.kt: add}, exit: 1, text: failed}]}
    go test: {text: ok, variants: [{when: {calc.go: Add}, exit: 1, text: failed}]}
    cargo test: {text: ok, variants: [{when: {calc.rs: add}, exit: 1, text: failed}]}
    swift test: {text: ok, variants: [{when: {Calc.swift: add}, exit: 1, text: failed}]}
