func diagnose(photo: Data) async throws -> Finding {
    try await Task.sleep(nanoseconds: 2_000_000_000)
    return model.classify(photo)
}
