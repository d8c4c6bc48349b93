<testsuite name="pytest">
  <testcase classname="test_add" name="test_add"/>
  <testcase classname="test_add" name="test_negative"/>
</testsuite>
