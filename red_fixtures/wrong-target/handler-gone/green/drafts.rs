pub struct Drafts {
    drafts_repository: Repository,
    posts_repository: Repository,
}

impl Drafts {
    pub fn on_delete(&mut self, id: &str) {
        self.drafts_repository.delete(id);
    }
}
