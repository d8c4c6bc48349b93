class Drafts {
    Repository draftsRepository, postsRepository;

    void onDelete(String id) {
        draftsRepository.delete(id);
    }
}
