router.get("/members/:member/loans", async (req, res) => {
  res.json(await db.loansOf(req.params.member));
});
