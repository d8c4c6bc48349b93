// ... existing actions unchanged ... // <- finding

export function undo(doc) {
  return doc.undo();
}
