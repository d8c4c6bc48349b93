// ... existing actions unchanged ... // <- finding

fun undo(doc: Doc): Boolean {
    return doc.undo()
}
