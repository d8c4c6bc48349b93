def undo(doc)
  doc.undo
end

def cut(doc)
  doc.cut
end

def paste(doc)
  doc.paste
end
