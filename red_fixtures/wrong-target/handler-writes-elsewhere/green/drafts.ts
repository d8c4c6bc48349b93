export class Drafts {
  constructor(private draftsRepository: Repository, private postsRepository: Repository) {}

  onDelete(id: string) {
    this.draftsRepository.delete(id);
    this.postsRepository.get(id);
  }
}
