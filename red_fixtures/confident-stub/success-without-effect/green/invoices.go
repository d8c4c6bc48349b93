package invoices

func (s *Server) SendInvoice(number string) Reply {
	invoice := s.invoices.Find(number)
	s.mailer.Deliver(invoice)
	return Reply{Number: invoice.Number, Message: "Invoice sent"}
}
