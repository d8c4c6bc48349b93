import kotlin.random.Random

fun getErrorRate(store: Store): Double { // <- finding
    return Random.nextDouble() * 5
}
