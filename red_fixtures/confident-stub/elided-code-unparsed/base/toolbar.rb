def cut(doc)
  doc.cut
end

def paste(doc)
  doc.paste
end
