"""One module a language, each with `gutter(path, text)`, imported when a file of it is first met."""
