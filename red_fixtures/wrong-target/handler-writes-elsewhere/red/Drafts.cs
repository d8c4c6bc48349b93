public class Drafts
{
    Repository draftsRepository, postsRepository;

    public void OnDelete(string id) // <- finding
    {
        draftsRepository.Delete(id);
        postsRepository.Delete(id);
    }
}
