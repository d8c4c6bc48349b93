suspend fun diagnose(photo: ByteArray): Finding {
    delay(2000)
    return Finding(disease = "rust", severity = 3) // <- finding
}
