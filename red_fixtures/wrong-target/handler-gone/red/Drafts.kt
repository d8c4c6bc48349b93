class Drafts(val draftsRepository: Repository, val postsRepository: Repository) {
    fun remove(id: String) {
        postsRepository.delete(id)
    }
}
