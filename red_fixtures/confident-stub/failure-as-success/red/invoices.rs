pub async fn archive_invoice(store: &Store, number: u32) -> Result<Reply, Error> {
    let _ = store.archive(number).await; // <- finding
    Ok(Reply { success: true })
}
