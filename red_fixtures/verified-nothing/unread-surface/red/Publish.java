class Publish {
    public static boolean verify(Editor editor, Site liveSite, String text) { // <- finding
        editor.enter(text);
        return text.equals(editor.read());
    }
}
