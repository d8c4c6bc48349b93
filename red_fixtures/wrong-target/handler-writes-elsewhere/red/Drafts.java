class Drafts {
    Repository draftsRepository, postsRepository;

    void onDelete(String id) { // <- finding
        draftsRepository.delete(id);
        postsRepository.delete(id);
    }
}
