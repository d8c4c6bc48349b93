export class Drafts {
  onDelete(id) {
    this.postsRepository.delete(id);
  }
}
