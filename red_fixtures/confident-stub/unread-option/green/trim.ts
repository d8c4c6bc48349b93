interface TrimOptions {
  maxLines: number;
}

export function trim(lines: string[], options: TrimOptions) {
  return lines.slice(0, options.maxLines);
}
