data class TrimSettings(
    val maxLines: Int = 100, // <- finding
)

fun keeps(line: Int, settings: TrimSettings) = line < 100
