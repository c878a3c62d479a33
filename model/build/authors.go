package build

import (
	"regexp"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// nameAuthors gives each row the person who wrote it, under one name throughout:
// their login where the history shows it, and otherwise their usual name.
func (b *builder) nameAuthors() {
	writers := make([]*model.Commit, len(b.drafts))
	for i, d := range b.drafts {
		writers[i] = b.writer(d)
	}
	shared := b.sharedLogins(writers)
	own := func(i int) bool {
		d := b.drafts[i]
		login := strings.ToLower(d.pr.Login)
		if login == "" {
			return false
		}
		inOrganisation := shared[login] || strings.HasPrefix(d.Body, "Reverts "+d.pr.Login+"/")
		return !inOrganisation || resembles(writers[i], login)
	}

	logins, names := tallies{}, tallies{}
	for i, d := range b.drafts {
		w := writers[i]
		email := strings.ToLower(w.Email)
		names.add(email, w.Author)
		// A backport's commits are someone else's.
		if own(i) && len(d.Commits) > 0 && !d.Has(model.CherryPickOf) && !d.pr.Rollup {
			logins.add(email, d.pr.Login)
		}
	}
	known := make(map[string]string, len(names))
	for email := range names {
		if found := noReply.FindStringSubmatch(email); found != nil && logins[email] == nil {
			known[email] = found[1]
		} else if known[email], _ = logins[email].top(); known[email] == "" {
			known[email], _ = names[email].top()
		}
	}
	spellings := map[string]string{}
	for i, d := range b.drafts {
		if own(i) {
			d.Author = d.pr.Login
			spellings[strings.ToLower(d.Author)] = d.Author
		}
	}
	for i, d := range b.drafts {
		if w := writers[i]; d.Author == "" && w.Email == "" {
			d.Author = w.Author
		} else if d.Author == "" {
			d.Author = known[strings.ToLower(w.Email)]
			if login, ok := spellings[d.Author]; ok {
				d.Author = login
			}
		}
	}
}

var noReply = regexp.MustCompile(`^(?:\d+\+)?([^@]+)@users\.noreply\.github\.com$`)

// writer returns a commit by whoever wrote most of the row's commits, or else
// the merge commit itself.
func (b *builder) writer(d *draft) *model.Commit {
	if d.Kind == model.Carrier || d.pr.Rollup {
		return &b.commits[d.Commit]
	}
	if len(d.Commits) == 1 {
		return &b.commits[d.Commits[0]]
	}
	best, counts := &b.commits[d.Commit], tally{}
	most := 0
	for _, id := range d.Commits {
		if c := &b.commits[id]; len(c.Parents) < 2 {
			if counts[c.Email]++; counts[c.Email] > most {
				best, most = c, counts[c.Email]
			}
		}
	}
	return best
}

// sharedLogins finds the repository's own organisation: the remote's owner, and
// any former owner. That is a login which many people write under, and which has
// branches from GitHub's Revert button, as a company's fork does not.
func (b *builder) sharedLogins(writers []*model.Commit) map[string]bool {
	const manyPeople = 8
	people, totals, reverts := tallies{}, tally{}, map[string]bool{}
	for i, d := range b.drafts {
		if login := strings.ToLower(d.pr.Login); login != "" && len(d.Commits) > 0 && b.commits[d.Commit].Spine {
			people.add(login, writers[i].Author)
			totals[login]++
			reverts[login] = reverts[login] || strings.HasPrefix(d.Branch, "revert-")
		}
	}
	owner, _, _ := strings.Cut(b.remote.project, "/")
	shared := map[string]bool{strings.ToLower(owner): true}
	for login, names := range people {
		if _, most := names.top(); reverts[login] && len(names) >= manyPeople && most*3 < totals[login] {
			shared[login] = true
		}
	}
	return shared
}

// resembles reports whether a login looks like the commit author's own, as it
// does in a personal repository.
func resembles(c *model.Commit, login string) bool {
	mailbox, _, _ := strings.Cut(c.Email, "@")
	mailbox = mailbox[strings.IndexByte(mailbox, '+')+1:]
	squeeze := func(s string) string { return strings.Join(text.Words(text.Fold(s)), "") }
	return squeeze(mailbox) == squeeze(login) || squeeze(c.Author) == squeeze(login)
}
