from denominator.shapes.false_claim.claims import claims_in
from denominator.shapes.false_claim.claims.wording import EXAMPLES


def test_each_pattern_agrees_with_its_examples():
    claims_in("")  # Loads the patterns.
    assert len(EXAMPLES) > 100
    assert [each.text for each in EXAMPLES if bool(each.pattern.search(each.text)) != each.is_found] == []
