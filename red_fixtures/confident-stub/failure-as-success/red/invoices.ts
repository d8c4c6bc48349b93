export async function archiveInvoice(req: Request, res: Response) {
  try {
    await store.archive(req.params.id);
    res.json({ success: true });
  } catch (error) {
    console.error(error);
    res.json({ success: true }); // <- finding
  }
}
