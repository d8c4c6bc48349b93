class Failures : TestExecutionExceptionHandler {
    override fun handleTestExecutionException(test: ExtensionContext, error: Throwable) {
        println(error)
        throw error
    }
}
