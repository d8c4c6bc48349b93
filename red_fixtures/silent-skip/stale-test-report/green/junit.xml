<testsuite name="pytest" timestamp="2026-01-06T14:30:00">
  <testcase classname="tests.test_add" name="test_add"/>
</testsuite>
