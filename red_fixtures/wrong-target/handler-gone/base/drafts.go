package drafts

type Drafts struct {
	draftsRepository, postsRepository Repository
}

func (d *Drafts) OnDelete(id string) {
	d.postsRepository.Delete(id)
}
