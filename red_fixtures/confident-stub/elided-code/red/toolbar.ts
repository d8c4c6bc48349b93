export function undo(doc: Doc): boolean {
  return doc.undo();
}

// ... existing actions unchanged ... // <- finding
