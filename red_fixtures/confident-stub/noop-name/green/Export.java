import java.io.PrintWriter;

// class NoOpExportEngine {}
class CsvExportEngine {
    static final String REPLACES = "class NoOpExportEngine {}";

    public boolean export(String rows, PrintWriter file) {
        file.write(rows);
        return true;
    }
}
