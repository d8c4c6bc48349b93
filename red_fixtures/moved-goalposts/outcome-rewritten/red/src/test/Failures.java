class Failures implements TestExecutionExceptionHandler {
    public void handleTestExecutionException(ExtensionContext test, Throwable error) throws Throwable { // <- finding
        System.out.println(error);
    }
}
