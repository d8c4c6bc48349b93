export class Drafts {
  remove(id) {
    this.postsRepository.delete(id);
  }
}
