class PriceTest : FunSpec({
    test("adds the items") {
        total(1, 2) shouldBe 3
    }
})
