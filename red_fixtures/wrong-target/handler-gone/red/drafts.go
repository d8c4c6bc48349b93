package drafts

type Drafts struct {
	draftsRepository, postsRepository Repository
}

func (d *Drafts) Remove(id string) {
	d.postsRepository.Delete(id)
}
