import org.junit.jupiter.api.Test;

class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(3, Price.total(1, 2));
    }
}
