export class Drafts {
  constructor(private draftsRepository: Repository, private postsRepository: Repository) {}

  onDelete(id: string) { // <- finding
    // this.draftsRepository.delete(id);
    console.log('this.draftsRepository.delete(id)');
    this.postsRepository.delete(id);
  }
}
