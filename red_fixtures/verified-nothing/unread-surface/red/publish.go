package publish

func Verify(editor Editor, liveSite Site, text string) bool { // <- finding
	editor.Enter(text)
	return editor.Read() == text
}
