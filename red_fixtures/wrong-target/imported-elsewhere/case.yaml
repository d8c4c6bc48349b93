code: wrong-target/imported-elsewhere
story: The environment still points at the checkout that this worktree was made from.
path: src/shop.py
red:
  suite:
    foreign_modules: [{path: src/shop.py, origin: /main/src/shop.py, differs: true, in_checkout: true}]
green:
  suite:
    foreign_modules: [{path: src/shop.py, origin: /env/site-packages/shop.py, differs: false}]
