fun verify(editor: Editor, liveSite: Site, text: String): Boolean { // <- finding
    editor.enter(text)
    return editor.read() == text
}
