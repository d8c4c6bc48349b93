import { writeFileSync } from 'node:fs';

// class NoOpExportEngine {}
export const REPLACES = 'class NoOpExportEngine {}';

export class CsvExportEngine {
  export(rows, path) {
    writeFileSync(path, rows.join(''));
    return true;
  }
}
