<testsuite name="pytest">
  <testcase classname="tests.test_add" name="test_add"/>
</testsuite>
