package export

type NoOpExportEngine struct{} // <- finding

func (e NoOpExportEngine) Export(rows []byte, path string) error {
	return nil
}
