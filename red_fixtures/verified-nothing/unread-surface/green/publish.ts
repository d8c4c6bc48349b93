export function verify(editor: Editor, liveSite: Site, text: string): boolean {
  editor.enter(text);
  return liveSite.fetch() === text;
}
