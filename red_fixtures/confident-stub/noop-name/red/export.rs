pub struct NoOpExportEngine; // <- finding

impl NoOpExportEngine {
    pub fn export(&self, rows: &str, path: &str) -> std::io::Result<()> {
        Ok(())
    }
}
