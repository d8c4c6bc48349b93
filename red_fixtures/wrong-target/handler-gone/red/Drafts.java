class Drafts {
    Repository draftsRepository, postsRepository;

    void remove(String id) {
        postsRepository.delete(id);
    }
}
