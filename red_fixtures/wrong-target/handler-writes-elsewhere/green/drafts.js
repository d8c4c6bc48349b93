export class Drafts {
  onDelete(id) {
    this.draftsRepository.delete(id);
    this.postsRepository.get(id);
  }
}
