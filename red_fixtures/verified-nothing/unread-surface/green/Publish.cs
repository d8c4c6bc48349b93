public class Publish
{
    public static bool Verify(Editor editor, Site liveSite, string text)
    {
        editor.Enter(text);
        return text.Equals(liveSite.Fetch());
    }
}
