package forge

import (
	"slices"

	"mergelog/model"
)

// rename is an account's change of login. To is empty where the account was deleted, and Account where its id is not known.
type rename struct {
	Account string `json:"account,omitempty"`
	From    string `json:"from"`
	To      string `json:"to,omitempty"`
}

// noteRenames compares a stored record with the entry that replaces it. A lap needs no notes, since it reads every record.
func (at *place) noteRenames(old model.Pull, before sighting, e entry) {
	if at.Stage != catchUp || e.partial {
		return
	}
	// A pull request never changes its author, so a new login is the same account's.
	r := rename{before.Account, old.Login, e.Login}
	if !e.imported && r.From != "" && r.From != r.To && !slices.Contains(at.Renames, r) {
		at.Renames = append(slices.Clip(at.Renames), r)
	}
	lostLabel := slices.ContainsFunc(old.Labels, func(label string) bool { return !slices.Contains(e.Labels, label) })
	lostMilestone := old.Milestone != "" && old.Milestone != e.Milestone
	if before.Updated == e.updated && (lostLabel || lostMilestone) {
		at.Doubt = true
	}
}

// applyRenames gives accounts their new logins in every record, with no request.
func (s *syncer) applyRenames() error {
	renames := s.saved.Renames
	if len(renames) == 0 {
		return nil
	}
	err := s.eachRecord(func(t tables, number int) error {
		p, ok := t.get(number)
		if !ok {
			return nil
		}
		seen := t.sighting(number)
		if !seen.Imported {
			p.Login = renamed(renames, seen.Account, p.Login)
		}
		for i, login := range p.Reviewers {
			p.Reviewers[i] = renamed(renames, "", login)
		}
		_, err := s.put(t, tidy(p))
		return err
	})
	if err != nil {
		return err
	}
	return s.write(func(_ tables, at *place) error {
		at.Renames = nil
		return nil
	})
}

// renamed returns an account's present login. Its id, where known, tells it from another that took over the old one.
func renamed(renames []rename, account, login string) string {
	for _, r := range renames {
		if r.From == login && (account == "" || r.Account == "" || r.Account == account) {
			return r.To
		}
	}
	return login
}
