class Drafts(val draftsRepository: Repository, val postsRepository: Repository) {
    fun onDelete(id: String) {
        draftsRepository.delete(id)
    }
}
