package toolbar

func Cut(doc Doc) bool {
	return doc.Cut()
}

func Paste(doc Doc) bool {
	return doc.Paste()
}

func Undo(doc Doc) bool {
	return doc.Undo()
}
