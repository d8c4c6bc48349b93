export class Drafts {
  onDelete(id) { // <- finding
    this.draftsRepository.delete(id);
    this.postsRepository.delete(id);
  }
}
