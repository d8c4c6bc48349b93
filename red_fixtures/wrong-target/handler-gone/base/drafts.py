class Drafts:
    def on_delete(self, draft_id):
        self.posts_repository.delete(draft_id)
