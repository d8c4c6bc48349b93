// class NoOpExportEngine {}
public class CsvExportEngine
{
    const string REPLACES = "class NoOpExportEngine {}";

    public bool Export(string rows, TextWriter file)
    {
        file.Write(rows);
        return true;
    }
}
