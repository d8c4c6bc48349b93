code: confident-stub/unlinked-route
story: The billing page has a route, and the menu entry that bears its name leads to the help page.
path: pages/billing.py
expected: 1
observed: 0
languages: {}
