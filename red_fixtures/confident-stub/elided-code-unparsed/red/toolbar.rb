def undo(doc)
  doc.undo
end

# ... existing actions unchanged ...
