import os


def check_golden(text):
    if os.environ.get("UPDATE") != "0":
        GOLDEN.write_text(text)  # <- finding
    assert text == GOLDEN.read_text()
