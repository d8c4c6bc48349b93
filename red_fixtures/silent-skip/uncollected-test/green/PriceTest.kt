import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class PriceTest {
    @Test
    fun addsTheItems() = runBlocking<Unit> {
        assertThat(total(1, 2)).isEqualTo(3)
    }
}
