# ... existing actions unchanged ...


def undo(doc):
    return doc.undo()
