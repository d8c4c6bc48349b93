export class Drafts {
  constructor(private draftsRepository: Repository, private postsRepository: Repository) {}

  remove(id: string) {
    this.postsRepository.delete(id);
  }
}
