func undo(_ doc: Doc) -> Bool {
    return doc.undo()
}

func cut(_ doc: Doc) -> Bool {
    return doc.cut()
}

func paste(_ doc: Doc) -> Bool {
    return doc.paste()
}
