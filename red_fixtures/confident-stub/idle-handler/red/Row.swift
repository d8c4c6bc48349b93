struct Row: View {
    var body: some View {
        Button(action: { print("edit") }) { Text("Edit") } // <- finding
    }
}
