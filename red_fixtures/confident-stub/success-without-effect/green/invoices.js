router.post("/invoices/:number/send", async (req, res) => {
  const invoice = await invoices.find(req.params.number);
  await mailer.deliver(invoice);
  res.json({ message: `Invoice sent to ${invoice.address}` });
});
