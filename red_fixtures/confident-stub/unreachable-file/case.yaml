code: confident-stub/unreachable-file
story: The billing page is written and imported, and the application never serves it.
path: pages/billing.py
expected: 1
observed: 0
languages: {Go: [go.mod]}
