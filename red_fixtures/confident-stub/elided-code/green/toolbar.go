package toolbar

func Undo(doc Doc) bool {
	return doc.Undo()
}

func Cut(doc Doc) bool {
	return doc.Cut()
}

func Paste(doc Doc) bool {
	return doc.Paste()
}
