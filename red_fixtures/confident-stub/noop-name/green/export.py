# class NoOpExportEngine: pass
REPLACES = "class NoOpExportEngine: pass"


class CsvExportEngine:
    def export(self, rows, path):
        path.write_text("".join(rows))
        return True
