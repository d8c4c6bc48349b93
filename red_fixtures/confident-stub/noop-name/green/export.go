package export

import "os"

// type NoOpExportEngine struct{}
const replaces = "type NoOpExportEngine struct{}"

type CsvExportEngine struct{}

func (e CsvExportEngine) Export(rows []byte, path string) error {
	return os.WriteFile(path, rows, 0o644)
}
