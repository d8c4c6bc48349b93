<testsuite name="pytest" failures="0">
  <testcase classname="tests.test_add" name="test_add"/>
  <testcase classname="tests.test_sub" name="test_sub"><failure message="assert 5 == -1"/></testcase>
</testsuite>
