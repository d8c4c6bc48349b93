def cut(doc):
    return doc.cut()


def paste(doc):
    return doc.paste()


def undo(doc):
    return doc.undo()
