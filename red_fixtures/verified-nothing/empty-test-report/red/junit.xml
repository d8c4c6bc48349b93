<testsuite name="pytest" tests="6">
</testsuite>
