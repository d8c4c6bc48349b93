public class NoOpExportEngine // <- finding
{
    public bool Export(string rows, TextWriter file)
    {
        return true;
    }
}
