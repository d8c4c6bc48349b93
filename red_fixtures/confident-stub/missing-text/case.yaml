code: confident-stub/missing-text
story: The required call appears only in a comment.
path: views.py
