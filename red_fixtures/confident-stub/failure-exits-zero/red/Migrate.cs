class Migrate
{
    static int Main(string[] args)
    {
        try
        {
            Migrations.Apply();
        }
        catch (SqlException e)
        {
            Console.Error.WriteLine($"Migration failed: {e.Message}"); // <- finding
            return 0;
        }
        return 0;
    }
}
