public class Publish
{
    public static bool Verify(Editor editor, Site liveSite, string text) // <- finding
    {
        editor.Enter(text);
        return text.Equals(editor.Read());
    }
}
