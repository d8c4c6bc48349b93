struct Drafts {
    let draftsRepository: Repository
    let postsRepository: Repository

    func onDelete(_ id: String) { // <- finding
        // draftsRepository.delete(id)
        print("draftsRepository.delete(id)")
        postsRepository.delete(id)
    }
}
