from denominator.testing import fixture_tests

test_fixtures = fixture_tests("licence-header")
