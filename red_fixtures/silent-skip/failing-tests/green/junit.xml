<testsuite name="pytest">
  <testcase classname="tests.test_add" name="test_add"/>
  <testcase classname="tests.test_sub" name="test_sub"><system-out><![CDATA[<failure/>]]></system-out></testcase>
</testsuite>
