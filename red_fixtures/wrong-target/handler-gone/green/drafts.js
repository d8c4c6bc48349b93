export class Drafts {
  onDelete(id) {
    this.draftsRepository.delete(id);
  }
}
