package people

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mergelog/model"
)

// Addresses lists the mail addresses that belong to one person each, as commits and the mailmap spell them.
func (d *Directory) Addresses() []model.Address {
	owners := maps.Clone(d.byAddress)
	for s, a := range d.accounts {
		// The mailmap may have replaced the address that the commits have.
		if address := strings.ToLower(s.Email); owners[address] == nil && d.byAddress[a.address] == a && !isShared(address, nil) {
			owners[address] = a
		}
	}
	addresses := make([]model.Address, 0, len(owners))
	for _, email := range slices.Sorted(maps.Keys(owners)) {
		who := owners[email].identity()
		addresses = append(addresses, model.Address{Email: email, Login: who.Login, Name: who.Name})
	}
	return addresses
}

// Spelling returns a login in the letter case that the rows of its owner use.
func (d *Directory) Spelling(login string) string {
	if known := d.logins[strings.ToLower(login)]; known != nil {
		return known.spelling
	}
	return login
}

// Unite returns the snapshots with each person under one name in all of them: a login that any
// of them proves, or else one name. As within a repository, an address is one person, and so is a
// full name unless it goes with two logins.
func Unite(snapshots []*model.Snapshot) []*model.Snapshot {
	known := newAcquaintance(snapshots)
	var addresses []model.Address
	for _, email := range slices.Sorted(maps.Keys(known.byEmail)) {
		addresses = append(addresses, known.best(known.byEmail[email]))
	}
	united := make([]*model.Snapshot, len(snapshots))
	for i, h := range snapshots {
		x, renamed := *h.Index, *h
		x.Addresses, renamed.Index = addresses, &x
		if changes := known.renamesIn(h); len(changes) > 0 {
			x.Merges = rename(x.Merges, changes)
		}
		united[i] = model.NewSnapshot(renamed)
	}
	return united
}

// acquaintance is what several repositories know of their people between them.
type acquaintance struct {
	byEmail map[string]model.Address
	// loginOf holds the login of each full name, and "" for a name that goes with several.
	loginOf map[string]string
	// spelling is keyed by the login in lower case.
	spelling map[string]string
}

func newAcquaintance(snapshots []*model.Snapshot) acquaintance {
	k := acquaintance{map[string]model.Address{}, map[string]string{}, map[string]string{}}
	for _, h := range snapshots {
		for _, a := range h.Addresses {
			have, known := k.byEmail[a.Email]
			saysMore := a.Login != "" || isFullName(a.Name) && !isFullName(have.Name)
			if !known || have.Login == "" && saysMore {
				k.byEmail[a.Email] = a
			}
			if a.Login != "" {
				k.learnLogin(a)
			}
		}
	}
	return k
}

func (k acquaintance) learnLogin(a model.Address) {
	lower := strings.ToLower(a.Login)
	k.spelling[lower] = cmp.Or(k.spelling[lower], a.Login)
	if !isFullName(a.Name) {
		return
	}
	if other, known := k.loginOf[a.Name]; known && other != lower {
		lower = ""
	}
	k.loginOf[a.Name] = lower
}

// best returns an address with the most that any repository knows of its person.
func (k acquaintance) best(a model.Address) model.Address {
	if a.Login == "" {
		a = k.byEmail[a.Email]
	}
	a.Login = k.spelling[cmp.Or(strings.ToLower(a.Login), k.loginOf[a.Name])]
	return a
}

// renamesIn returns the better identities for the names that one snapshot's rows show.
func (k acquaintance) renamesIn(h *model.Snapshot) map[string]model.Address {
	changes, ambiguous := map[string]model.Address{}, map[string]bool{}
	for _, a := range h.Addresses {
		shown, best := a.Author(), k.best(a)
		if best.Author() == shown {
			continue
		}
		// Two people of one short name are one author in their own repository, and have to stay so.
		if other, known := changes[shown]; known && other.Author() != best.Author() {
			ambiguous[shown] = true
		}
		changes[shown] = best
	}
	maps.DeleteFunc(changes, func(shown string, _ model.Address) bool { return ambiguous[shown] })
	return changes
}

func rename(merges []model.Merge, changes map[string]model.Address) []model.Merge {
	merges = slices.Clone(merges)
	for row := range merges {
		m := &merges[row]
		if who, changed := changes[m.Author]; changed {
			// A query for the name that the repository itself shows must still find the row.
			if !m.ByLogin {
				m.FullName = m.Author
			}
			m.Author, m.ByLogin = who.Author(), who.Login != ""
		}
		for i, reviewer := range m.Reviewers {
			if who, changed := changes[reviewer]; changed {
				m.Reviewers = slices.Clone(m.Reviewers)
				m.Reviewers[i] = who.Author()
			}
		}
	}
	return merges
}
