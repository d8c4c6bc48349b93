pub fn verify(editor: &Editor, live_site: &Site, text: &str) -> bool { // <- finding
    editor.enter(text);
    editor.read() == text
}
