suspend fun diagnose(photo: ByteArray): Finding {
    delay(2000)
    return model.classify(photo)
}
