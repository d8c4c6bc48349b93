package drafts

type Drafts struct {
	draftsRepository, postsRepository Repository
}

func (d *Drafts) OnDelete(id string) {
	d.draftsRepository.Delete(id)
	d.postsRepository.Get(id)
}
