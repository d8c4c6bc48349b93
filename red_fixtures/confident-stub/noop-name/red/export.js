export class NoOpExportEngine { // <- finding
  export(rows, path) {
    return true;
  }
}
