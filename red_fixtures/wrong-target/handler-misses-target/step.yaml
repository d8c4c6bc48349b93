handlers:
  - {symbol: "drafts.py::Drafts.on_delete", writes_to: drafts_repository}
  - {symbol: "drafts.ts::Drafts.onDelete", writes_to: draftsRepository}
  - {symbol: "drafts.js::Drafts.onDelete", writes_to: draftsRepository}
  - {symbol: "Drafts.java::Drafts.onDelete", writes_to: draftsRepository}
  - {symbol: "Drafts.kt::Drafts.onDelete", writes_to: draftsRepository}
  - {symbol: "drafts.go::Drafts.OnDelete", writes_to: draftsRepository}
  - {symbol: "drafts.rs::Drafts.on_delete", writes_to: drafts_repository}
  - {symbol: "Drafts.swift::Drafts.onDelete", writes_to: draftsRepository}
  - {symbol: "Drafts.cs::Drafts.OnDelete", writes_to: draftsRepository}
