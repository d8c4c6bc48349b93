class PriceTest : FunSpec({
    test("f:adds the items") { // <- finding
        total(1, 2) shouldBe 3
    }
})
