export function undo(doc) {
  return doc.undo();
}

export function cut(doc) {
  return doc.cut();
}

export function paste(doc) {
  return doc.paste();
}
