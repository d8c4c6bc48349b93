// ... existing actions unchanged ... // <- finding

func undo(_ doc: Doc) -> Bool {
    return doc.undo()
}
