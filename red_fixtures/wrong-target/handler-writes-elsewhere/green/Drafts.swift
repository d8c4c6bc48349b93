struct Drafts {
    let draftsRepository: Repository
    let postsRepository: Repository

    func onDelete(_ id: String) {
        draftsRepository.delete(id)
        postsRepository.get(id)
    }
}
