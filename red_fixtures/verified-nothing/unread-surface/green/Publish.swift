func verify(_ editor: Editor, _ liveSite: Site, _ text: String) -> Bool {
    editor.enter(text)
    return liveSite.fetch() == text
}
