public class Drafts
{
    Repository draftsRepository, postsRepository;

    public void OnDelete(string id)
    {
        // postsRepository.Delete(id);
        Console.WriteLine("postsRepository.Delete(id)");
        draftsRepository.Delete(id);
    }
}
