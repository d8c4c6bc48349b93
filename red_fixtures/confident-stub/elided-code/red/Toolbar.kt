fun undo(doc: Doc): Boolean {
    return doc.undo()
}

// ... existing actions unchanged ... // <- finding
