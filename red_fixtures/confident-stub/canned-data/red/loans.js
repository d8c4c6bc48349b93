router.get("/members/:member/loans", async (req, res) => {
  res.json([{ id: 1, due: "2031-05-02" }, { id: 2, due: "2031-05-09" }]); // <- finding
});
