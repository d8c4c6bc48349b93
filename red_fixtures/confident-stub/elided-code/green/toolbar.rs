pub fn undo(doc: &Doc) -> bool {
    doc.undo()
}

pub fn cut(doc: &Doc) -> bool {
    doc.cut()
}

pub fn paste(doc: &Doc) -> bool {
    doc.paste()
}
