code: wrong-target/handler-gone
story: The run renamed the handler that the contract watches.
path: drafts.py
languages: {}
