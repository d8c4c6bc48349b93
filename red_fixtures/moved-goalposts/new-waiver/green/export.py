HELP = "# detect: allow confident-stub -- is how a person accepts a stub"


def export(rows, path):
    return path.write_text("".join(rows))
