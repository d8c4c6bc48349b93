class NoOpExportEngine:
    def export(self, rows, path):
        print("# STUB: a string announces nothing")
        return True
