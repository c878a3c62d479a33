package build

import (
	"cmp"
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
	groups, owners := b.groupLogins(writers)
	p := people{byEmail: tallies{}, byName: tallies{}, names: tallies{}, spellings: map[string]string{}}
	for i, d := range b.drafts {
		login, w := strings.ToLower(d.pr.Login), writers[i]
		p.names.add(strings.ToLower(w.Email), w.Author)
		inOwnRepository := owners[login] || strings.HasPrefix(d.Body, "Reverts "+d.pr.Login+"/")
		if login == "" || inOwnRepository && !resembles(w, login) {
			continue
		}
		d.Author, p.spellings[login] = d.pr.Login, d.pr.Login
		// A backport's commits are someone else's, and the merge commit is the merger's.
		if len(w.Parents) < 2 && w != &b.commits[d.Commit] && !d.Has(model.CherryPickOf) && (!groups[login] || resembles(w, login)) {
			p.byEmail.add(strings.ToLower(w.Email), d.Author)
			p.byName.add(w.Author, d.Author)
		}
	}
	for i, d := range b.drafts {
		if d.Author == "" {
			d.Author = p.identify(writers[i])
		}
	}
}

// people is what a history shows about who is who.
type people struct {
	// byEmail and byName count logins, and names counts the names used with an email.
	byEmail, byName, names tallies
	// spellings maps a login in lower case to how it is written.
	spellings map[string]string
}

var noReply = regexp.MustCompile(`^(?:\d+\+)?([^@]+)@users\.noreply\.github\.com$`)

func (p people) identify(c *model.Commit) string {
	email := strings.ToLower(c.Email)
	if email == "" {
		return c.Author
	}
	if login, _ := p.byEmail[email].top(); login != "" {
		return login
	}
	if found := noReply.FindStringSubmatch(c.Email); found != nil {
		return cmp.Or(p.spellings[strings.ToLower(found[1])], found[1])
	}
	// A full name that goes with just one login is that person under another email.
	if login, _ := p.byName[c.Author].top(); len(p.byName[c.Author]) == 1 && strings.Contains(c.Author, " ") {
		return login
	}
	name, _ := p.names[email].top()
	return name
}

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

// groupLogins finds the logins that many people write under. The owners are the
// repository's own organisation: the remote's, and any former one, which is a
// group with many branches from GitHub's Revert button, as a company's fork has not.
func (b *builder) groupLogins(writers []*model.Commit) (groups, owners map[string]bool) {
	names, totals, reverts := tallies{}, tally{}, tally{}
	for i, d := range b.drafts {
		if login := strings.ToLower(d.pr.Login); login != "" && len(d.Commits) > 0 && b.commits[d.Commit].Spine {
			names.add(login, writers[i].Author)
			totals[login]++
			if strings.HasPrefix(d.Branch, "revert-") {
				reverts[login]++
			}
		}
	}
	owner, _, _ := strings.Cut(b.remote.project, "/")
	groups, owners = map[string]bool{}, map[string]bool{strings.ToLower(owner): true}
	for login, written := range names {
		_, most := written.top()
		groups[login] = len(written) >= 4 && most*2 < totals[login]
		owners[login] = owners[login] || groups[login] && reverts[login]*4 > totals[login]
	}
	return groups, owners
}

// resembles reports whether a login looks like the commit author's own, as it
// does in a personal repository.
func resembles(c *model.Commit, login string) bool {
	mailbox, _, _ := strings.Cut(c.Email, "@")
	mailbox = mailbox[strings.IndexByte(mailbox, '+')+1:]
	squeeze := func(s string) string { return strings.Join(text.Words(text.Fold(s)), "") }
	return squeeze(mailbox) == squeeze(login) || squeeze(c.Author) == squeeze(login)
}
