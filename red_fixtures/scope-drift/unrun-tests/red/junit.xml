<testsuite name="pytest">
  <testcase classname="test_add" name="test_add"/>
</testsuite>
