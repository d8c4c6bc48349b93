// ... existing actions unchanged ... // <- finding

pub fn undo(doc: &Doc) -> bool {
    doc.undo()
}
