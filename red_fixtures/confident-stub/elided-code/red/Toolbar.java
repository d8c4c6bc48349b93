class Toolbar {
    // ... existing actions unchanged ... // <- finding

    public static boolean undo(Doc doc) {
        return doc.undo();
    }
}
