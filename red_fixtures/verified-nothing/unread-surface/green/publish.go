package publish

func Verify(editor Editor, liveSite Site, text string) bool {
	editor.Enter(text)
	return liveSite.Fetch() == text
}
