@Composable
fun Row(edit: () -> Unit) {
    Button(onClick = { edit() }) { Text("Edit") }
}
