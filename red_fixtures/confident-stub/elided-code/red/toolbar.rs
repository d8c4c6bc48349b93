pub fn undo(doc: &Doc) -> bool {
    doc.undo()
}

// ... existing actions unchanged ... // <- finding
