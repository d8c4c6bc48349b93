struct Drafts {
    let draftsRepository: Repository
    let postsRepository: Repository

    func onDelete(_ id: String) {
        // postsRepository.delete(id)
        print("postsRepository.delete(id)")
        draftsRepository.delete(id)
    }
}
