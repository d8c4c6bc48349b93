struct Row: View {
    var body: some View {
        Button(action: { model.edit() }) { Text("Edit") }
    }
}
