export function verify(editor, liveSite, text) {
  editor.enter(text);
  return liveSite.fetch() === text;
}
