pub fn verify(editor: &Editor, live_site: &Site, text: &str) -> bool {
    editor.enter(text);
    live_site.fetch() == text
}
