fun undo(doc: Doc): Boolean {
    return doc.undo()
}

fun cut(doc: Doc): Boolean {
    return doc.cut()
}

fun paste(doc: Doc): Boolean {
    return doc.paste()
}
