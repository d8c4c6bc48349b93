public class Auth
{
    public static bool IsSigned(Key key, string body)
    {
        return key.Verify(body); // one key for now
    }
}
