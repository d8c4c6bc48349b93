router.post("/invoices/:number/send", async (req, res) => {
  const invoice = await invoices.find(req.params.number);
  res.json({ message: `Invoice sent to ${invoice.address}` }); // <- finding
});
