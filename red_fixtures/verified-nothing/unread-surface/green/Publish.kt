fun verify(editor: Editor, liveSite: Site, text: String): Boolean {
    editor.enter(text)
    return liveSite.fetch() == text
}
