package billing

func (s *Server) ArchiveInvoice(w http.ResponseWriter, r *http.Request) {
	_ = s.store.Archive(r.PathValue("id")) // <- finding
	w.WriteHeader(http.StatusOK)
}
