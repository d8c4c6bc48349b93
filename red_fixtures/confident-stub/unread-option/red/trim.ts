interface TrimOptions {
  maxLines: number; // <- finding
}

export function trim(lines: string[], options: TrimOptions) {
  return lines.slice(0);
}
