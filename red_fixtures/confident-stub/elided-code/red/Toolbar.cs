public class Toolbar
{
    public static bool Undo(Doc doc)
    {
        return doc.Undo();
    }

    // ... existing actions unchanged ... // <- finding
}
