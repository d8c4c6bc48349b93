package toolbar

// ... existing actions unchanged ... // <- finding

func Undo(doc Doc) bool {
	return doc.Undo()
}
