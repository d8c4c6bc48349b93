package drafts

type Drafts struct {
	draftsRepository, postsRepository Repository
}

func (d *Drafts) OnDelete(id string) { // <- finding
	// d.draftsRepository.Delete(id)
	println("d.draftsRepository.Delete(id)")
	d.postsRepository.Delete(id)
}
