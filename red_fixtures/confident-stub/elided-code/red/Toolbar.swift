func undo(_ doc: Doc) -> Bool {
    return doc.undo()
}

// ... existing actions unchanged ... // <- finding
