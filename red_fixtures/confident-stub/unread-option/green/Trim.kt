data class TrimSettings(
    val maxLines: Int = 100,
)

fun keeps(line: Int, settings: TrimSettings) = line < settings.maxLines
