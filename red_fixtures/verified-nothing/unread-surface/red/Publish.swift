func verify(_ editor: Editor, _ liveSite: Site, _ text: String) -> Bool { // <- finding
    editor.enter(text)
    return editor.read() == text
}
