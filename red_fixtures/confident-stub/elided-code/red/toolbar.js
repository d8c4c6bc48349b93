export function undo(doc) {
  return doc.undo();
}

// ... existing actions unchanged ... // <- finding
