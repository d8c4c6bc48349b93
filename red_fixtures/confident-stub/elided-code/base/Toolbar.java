class Toolbar {
    public static boolean cut(Doc doc) {
        return doc.cut();
    }

    public static boolean paste(Doc doc) {
        return doc.paste();
    }
}
