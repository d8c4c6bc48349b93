export function verify(editor, liveSite, text) { // <- finding
  editor.enter(text);
  return editor.read() === text;
}
