import { writeFileSync } from 'node:fs';

// class NoOpExportEngine {}
export const REPLACES = 'class NoOpExportEngine {}';

export class CsvExportEngine {
  export(rows: string[], path: string): boolean {
    writeFileSync(path, rows.join(''));
    return true;
  }
}
