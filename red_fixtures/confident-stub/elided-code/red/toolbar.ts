// ... existing actions unchanged ... // <- finding

export function undo(doc: Doc): boolean {
  return doc.undo();
}
