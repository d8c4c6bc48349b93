class Failures : TestExecutionExceptionHandler {
    override fun handleTestExecutionException(test: ExtensionContext, error: Throwable) { // <- finding
        println(error)
    }
}
