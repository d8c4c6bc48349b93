export class Drafts {
  onDelete(id) {
    // this.postsRepository.delete(id);
    console.log('this.postsRepository.delete(id)');
    this.draftsRepository.delete(id);
  }
}
