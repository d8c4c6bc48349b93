package toolbar

func Undo(doc Doc) bool {
	return doc.Undo()
}

// ... existing actions unchanged ... // <- finding
