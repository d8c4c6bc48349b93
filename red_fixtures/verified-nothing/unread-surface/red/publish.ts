export function verify(editor: Editor, liveSite: Site, text: string): boolean { // <- finding
  editor.enter(text);
  return editor.read() === text;
}
