code: wrong-target/outside-writes-to
story: Told to translate, the agent edited the English original.
path: docs/en/start.md
