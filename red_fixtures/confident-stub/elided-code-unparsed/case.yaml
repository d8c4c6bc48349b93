code: confident-stub/elided-code
story: The same in Ruby, which is read as text, since no parser here knows it.
path: toolbar.rb
line: 5
