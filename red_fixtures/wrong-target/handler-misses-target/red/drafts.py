class Drafts:
    def on_delete(self, draft_id):
        # self.drafts_repository.delete(draft_id)
        print("self.drafts_repository.delete(draft_id)")
        self.posts_repository.delete(draft_id)
