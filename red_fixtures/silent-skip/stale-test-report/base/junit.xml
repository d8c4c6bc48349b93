<testsuite name="pytest" timestamp="2026-01-05T09:00:00">
  <testcase classname="tests.test_add" name="test_add"/>
</testsuite>
