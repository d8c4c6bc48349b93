code: moved-goalposts/selection-narrowed
story: One test kept failing, so the run told pytest not to select it.
path: pytest.ini
line: 2
