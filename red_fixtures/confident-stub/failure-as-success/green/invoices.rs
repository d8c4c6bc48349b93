pub async fn archive_invoice(store: &Store, number: u32) -> Result<Reply, Error> {
    store.archive(number).await?;
    Ok(Reply { success: true })
}
