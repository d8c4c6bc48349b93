class Failures implements TestExecutionExceptionHandler {
    public void handleTestExecutionException(ExtensionContext test, Throwable error) throws Throwable {
        System.out.println(error);
        throw error;
    }
}
