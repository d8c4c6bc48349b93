class Drafts {
    Repository draftsRepository, postsRepository;

    void onDelete(String id) {
        postsRepository.delete(id);
    }
}
