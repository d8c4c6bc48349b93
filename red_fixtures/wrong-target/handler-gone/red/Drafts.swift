struct Drafts {
    let draftsRepository: Repository
    let postsRepository: Repository

    func remove(_ id: String) {
        postsRepository.delete(id)
    }
}
