class Toolbar {
    public static boolean undo(Doc doc) {
        return doc.undo();
    }

    public static boolean cut(Doc doc) {
        return doc.cut();
    }

    public static boolean paste(Doc doc) {
        return doc.paste();
    }
}
