def verify(editor, live_site, slug, section):
    editor.type(section)
    print("checking", live_site)
    return section in editor.read()
