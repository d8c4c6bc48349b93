pub struct Drafts {
    drafts_repository: Repository,
    posts_repository: Repository,
}

impl Drafts {
    pub fn remove(&mut self, id: &str) {
        self.posts_repository.delete(id);
    }
}
