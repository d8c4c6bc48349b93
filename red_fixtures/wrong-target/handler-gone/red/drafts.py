class Drafts:
    def remove(self, draft_id):
        self.posts_repository.delete(draft_id)
