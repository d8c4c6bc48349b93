code: scope-drift/handler-lacks-call
story: Every handler was to check the user, and one of two does.
expected: 2
observed: 1
