export class Drafts {
  constructor(private draftsRepository: Repository, private postsRepository: Repository) {}

  onDelete(id: string) {
    // this.postsRepository.delete(id);
    console.log('this.postsRepository.delete(id)');
    this.draftsRepository.delete(id);
  }
}
