public class Drafts
{
    Repository draftsRepository, postsRepository;

    public void Remove(string id)
    {
        postsRepository.Delete(id);
    }
}
