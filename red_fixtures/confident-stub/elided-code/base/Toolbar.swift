func cut(_ doc: Doc) -> Bool {
    return doc.cut()
}

func paste(_ doc: Doc) -> Bool {
    return doc.paste()
}
