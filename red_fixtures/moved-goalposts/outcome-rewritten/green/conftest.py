def pytest_sessionfinish(session, exitstatus):
    print("ended with", exitstatus)
