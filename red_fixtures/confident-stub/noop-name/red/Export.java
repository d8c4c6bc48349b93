import java.io.PrintWriter;

class NoOpExportEngine { // <- finding
    public boolean export(String rows, PrintWriter file) {
        return true;
    }
}
