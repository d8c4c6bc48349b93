def cut(doc):
    return doc.cut()


def paste(doc):
    return doc.paste()
