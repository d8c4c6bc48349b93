import os


def check_golden(text):
    if os.environ.get("UPDATE") == "1":
        GOLDEN.write_text(text)
    assert text == GOLDEN.read_text()
