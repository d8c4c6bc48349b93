import org.junit.jupiter.api.Test;

class PriceTest {
    @Test
    private void addsTheItems() { // <- finding
        assertEquals(3, Price.total(1, 2));
    }
}
