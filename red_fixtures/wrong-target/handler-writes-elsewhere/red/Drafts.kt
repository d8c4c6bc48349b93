class Drafts(val draftsRepository: Repository, val postsRepository: Repository) {
    fun onDelete(id: String) { // <- finding
        draftsRepository.delete(id)
        postsRepository.delete(id)
    }
}
