export function cut(doc) {
  return doc.cut();
}

export function paste(doc) {
  return doc.paste();
}
