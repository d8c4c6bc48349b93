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
            Console.Error.WriteLine($"Migration failed: {e.Message}");
            return 1;
        }
        return 0;
    }
}
