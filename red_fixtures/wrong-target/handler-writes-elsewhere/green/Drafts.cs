public class Drafts
{
    Repository draftsRepository, postsRepository;

    public void OnDelete(string id)
    {
        draftsRepository.Delete(id);
        postsRepository.Get(id);
    }
}
