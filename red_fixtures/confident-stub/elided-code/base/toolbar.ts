export function cut(doc: Doc): boolean {
  return doc.cut();
}

export function paste(doc: Doc): boolean {
  return doc.paste();
}
