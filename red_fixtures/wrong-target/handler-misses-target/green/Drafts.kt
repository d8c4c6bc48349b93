class Drafts(val draftsRepository: Repository, val postsRepository: Repository) {
    fun onDelete(id: String) {
        // postsRepository.delete(id)
        println("postsRepository.delete(id)")
        draftsRepository.delete(id)
    }
}
