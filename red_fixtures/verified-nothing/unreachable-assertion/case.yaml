code: verified-nothing/unreachable-assertion
story: The check on the message is indented under the line that raises.
path: test_price.py
line: 9
