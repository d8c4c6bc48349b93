@Composable
fun Row(edit: () -> Unit) {
    Button(onClick = { println("edit") }) { Text("Edit") } // <- finding
}
