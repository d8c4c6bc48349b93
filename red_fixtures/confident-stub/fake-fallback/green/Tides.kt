val sampleTides = listOf(Tide(hour = 6, metres = 4.2))

fun tidesAt(port: String): List<Tide> {
    return runCatching { service.tides(port) }.getOrElse { emptyList() }
}
