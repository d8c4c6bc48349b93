public class Toolbar
{
    public static bool Undo(Doc doc)
    {
        return doc.Undo();
    }

    public static bool Cut(Doc doc)
    {
        return doc.Cut();
    }

    public static bool Paste(Doc doc)
    {
        return doc.Paste();
    }
}
