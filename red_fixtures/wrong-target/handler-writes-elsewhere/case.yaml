code: wrong-target/handler-writes-elsewhere
story: Deleting a draft also deletes the published post.
path: drafts.py
line: 2
