class Publish {
    public static boolean verify(Editor editor, Site liveSite, String text) {
        editor.enter(text);
        return text.equals(liveSite.fetch());
    }
}
