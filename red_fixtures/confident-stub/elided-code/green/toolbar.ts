export function undo(doc: Doc): boolean {
  return doc.undo();
}

export function cut(doc: Doc): boolean {
  return doc.cut();
}

export function paste(doc: Doc): boolean {
  return doc.paste();
}
