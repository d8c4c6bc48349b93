code: moved-goalposts/old-tests-fail
story: The code got another wrong formula, and the test was told to expect its answer.
red:
  answers:
    pytest:
      text: 1 passed in 0.01s
      variants:
        - when: {test_square.py: null}
          exit: 1
          text: "FAILED test_square.py::test_area - assert 12 == 9\n1 failed in 0.01s"
green:
  answers:
    pytest: {text: 1 passed in 0.01s}
