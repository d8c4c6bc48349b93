code: wrong-target/handler-misses-target
story: Deleting a draft deletes a post, and the right store is named only in a comment and a string.
path: drafts.py
line: 2
