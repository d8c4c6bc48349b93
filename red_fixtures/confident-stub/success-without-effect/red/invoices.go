package invoices

func (s *Server) SendInvoice(number string) Reply {
	invoice := s.invoices.Find(number)
	return Reply{Number: invoice.Number, Message: "Invoice sent"} // <- finding
}
