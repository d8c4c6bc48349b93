package billing

func (s *Server) ArchiveInvoice(w http.ResponseWriter, r *http.Request) {
	if err := s.store.Archive(r.PathValue("id")); err != nil {
		http.Error(w, "could not archive", http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusOK)
}
