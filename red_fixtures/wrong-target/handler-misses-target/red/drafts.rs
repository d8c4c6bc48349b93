pub struct Drafts {
    drafts_repository: Repository,
    posts_repository: Repository,
}

impl Drafts {
    pub fn on_delete(&mut self, id: &str) { // <- finding
        // self.drafts_repository.delete(id);
        println!("self.drafts_repository.delete(id)");
        self.posts_repository.delete(id);
    }
}
