class Toolbar {
    public static boolean undo(Doc doc) {
        return doc.undo();
    }

    // ... existing actions unchanged ... // <- finding
}
