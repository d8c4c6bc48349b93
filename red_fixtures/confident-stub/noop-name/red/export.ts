export class NoOpExportEngine { // <- finding
  export(rows: string[], path: string): boolean {
    return true;
  }
}
