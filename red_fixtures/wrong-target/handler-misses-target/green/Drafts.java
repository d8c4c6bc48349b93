class Drafts {
    Repository draftsRepository, postsRepository;

    void onDelete(String id) {
        // postsRepository.delete(id);
        System.out.println("postsRepository.delete(id)");
        draftsRepository.delete(id);
    }
}
