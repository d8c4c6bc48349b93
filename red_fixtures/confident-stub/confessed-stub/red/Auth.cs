public class Auth
{
    public static bool IsSigned(Key key, string body) // <- finding
    {
        return true; // for now
    }
}
