// pub struct NoOpExportEngine;
pub const REPLACES: &str = "pub struct NoOpExportEngine;";

pub struct CsvExportEngine;

impl CsvExportEngine {
    pub fn export(&self, rows: &str, path: &str) -> std::io::Result<()> {
        std::fs::write(path, rows)
    }
}
