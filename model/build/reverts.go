package build

import (
	"slices"
	"sort"
	"strings"

	"mergelog/model/text"

	"mergelog/model"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/title"
)

var (
	// GitHub's button writes the number: in "revert-2-revert-1-topic" only the first
	// is what this merge reverts. Bitbucket's writes "revert-pr-2", and GitLab's eight digits of a hash.
	revertBranch = text.Pattern(`(?:^|/)revert-(?:([0-9a-f]{8})(?:-\d+)?$|(?:pr-)?(\d{1,7})(?:-|$))`)
	revertPhrase = text.Pattern(`^(?:This r|R)evert(?:s|ed)? (?:(?:merge|pull) request |PR )?([\w.-]+(?:/[\w.-]+)+)?[#!](\d+)`)
	revertTitle  = text.Pattern(`^(?:(?:\[[^\]]*\] *|[\w()/-]+: )*?(?i:revert|back out) "(.*)"|(?i:revert)(?:\([^()]*\))?!?: *"?(.*?)"?$)`)
	partly       = text.Pattern(`(?i)\b(?:(?:partial|partially|partly)[ -]revert|reverts? (?:a |the )?(?:parts?|some|portions?) of|revert\b.*\b(?:partially|partly|in part)\b)`)
)

// revertTargets trusts the surest sign that a merge has, and only that one.
func (l *linker) revertTargets(d *draft) []model.Link {
	links := l.statedReverts(d)
	if links != nil && (partly().MatchString(d.Title) || partly().MatchString(d.Branch) || partly().MatchString(d.Body)) {
		for i := range links {
			links[i].Relation = model.PartlyReverts
		}
	}
	return links
}

func (l *linker) statedReverts(d *draft) (links []model.Link) {
	if strings.Contains(d.Branch, "revert-") {
		if found := revertBranch().FindStringSubmatch(d.Branch); found != nil {
			if links = append(l.numbered(d, model.Reverts, found[2]), l.undoing(d, l.commitsNamed(found[1], ""))...); links != nil {
				return links
			}
		}
	}
	byNumber := func(message string) {
		if strings.Contains(message, "vert") {
			for line := range strings.Lines(message) {
				if found := revertPhrase().FindStringSubmatch(line); found != nil && l.remote.mayBe(found[1]) {
					links = append(links, l.numbered(d, model.Reverts, found[2])...)
				}
			}
		}
	}
	if byNumber(d.Body); links == nil && len(d.Commits) == 1 && d.Commits[0] != d.Commit {
		byNumber(l.commits[d.Commits[0]].Message)
	}
	if links == nil {
		links = l.undoing(d, slices.DeleteFunc(l.cited(d, "This reverts commit"), func(id model.CommitID) bool { return l.reapplies(d, id) }))
	}
	if links != nil || !strings.Contains(d.Title, "evert") && !strings.Contains(d.Title, "ack out") {
		return links
	}
	rest := title.Parse(d.Title).Rest
	// Gitea's button writes "revert HASH", and Conventional Commits suggest "Refs: HASH, HASH".
	if links = l.undoing(d, l.commitsNamed(strings.ToLower(rest), "revert")); links == nil && revertTitle().MatchString(rest) {
		links = l.undoing(d, l.cited(d, "Refs:"))
	}
	if found := revertTitle().FindStringSubmatch(rest); found != nil && links == nil {
		links = l.titled(d, model.Reverts, found[1]+found[2])
	}
	if links == nil {
		byNumber(rest)
	}
	return links
}

// reapplies reports whether a row takes back its own revert of a commit, in a later commit or a squash's list of them.
func (l *linker) reapplies(d *draft, reverted model.CommitID) bool {
	subject := l.commits[reverted].Subject()
	return slices.ContainsFunc(d.Commits, func(id model.CommitID) bool {
		message := l.commits[id].Message
		last := strings.LastIndex(message, `Revert "`+subject+`"`)
		at := max(strings.LastIndex(message, `Reapply "`+subject+`"`), strings.LastIndex(message, `Revert "Revert "`+subject+`""`))
		// Where the words are inside another's quotes, or before a further revert, it stays undone.
		return l.owner[id] == d.row && at >= 0 && (at == 0 || message[at-1] != '"') && last <= at+len(`Revert "`)
	})
}

// undoing links to the rows of some reverted commits. A row is undone only in part while one of its commits stands.
func (l *linker) undoing(d *draft, reverted []model.CommitID) []model.Link {
	links := l.linksTo(d, model.Reverts, reverted)
	for i, link := range links {
		target := l.drafts[link.Row]
		stands := func(id model.CommitID) bool { return len(l.commits[id].Parents) < 2 && !slices.Contains(reverted, id) }
		whole := len(l.commits[target.Commit].Parents) > 1 && slices.Contains(reverted, target.Commit)
		if !whole && slices.ContainsFunc(target.Commits, stands) {
			links[i].Relation = model.PartlyReverts
		}
	}
	return links
}

// titled links to the latest earlier row with that title, on d's branch if there is one.
func (l *linker) titled(d *draft, r model.Relation, title string) []model.Link {
	l.asked = true
	candidates := l.withTitle(title)
	if prs := dialect.Parse(title, 1); len(prs) == 1 && prs[0].Number != 0 {
		// Git quotes the whole subject, which may hold the number.
		candidates = l.byNumber[prs[0].Number]
	}
	earlier := candidates[:sort.Search(len(candidates), func(i int) bool { return candidates[i].row <= d.row })]
	if len(earlier) == 0 {
		return nil
	}
	for _, other := range slices.Backward(earlier[max(0, len(earlier)-maxNamesakes):]) {
		if other.Into == d.Into {
			return []model.Link{linkTo(r, other)}
		}
	}
	return []model.Link{linkTo(r, earlier[len(earlier)-1])}
}

// maxNamesakes bounds how many rows of one title are looked through.
const maxNamesakes = 64

// findReland links a reverted change to the merge that brought it back: a revert
// of its revert, or else the next merge on that branch under the same title.
func (l *linker) findReland(d *draft) {
	for _, revert := range l.targets(d, model.RevertedBy) {
		again := l.targets(revert, model.RevertedBy)
		for _, title := range []string{d.Title, `Reapply "` + d.Title + `"`, `Reapply "` + l.commits[d.Commit].Subject() + `"`} {
			same := l.withTitle(title)
			later := same[sort.Search(len(same), func(i int) bool { return same[i].row < revert.row }):]
			later = later[:min(len(later), maxNamesakes)]
			if i := slices.IndexFunc(later, func(o *draft) bool { return o.Into == revert.Into }); i >= 0 && again == nil {
				again = later[i : i+1]
			}
		}
		for _, other := range again {
			l.connect(other, linkTo(model.Relands, d))
		}
	}
}

// narrowReverts marks a revert as partial where it keeps to a minority of its target's files.
func narrowReverts(x *model.Index) {
	for row := range x.Merges {
		m, own := &x.Merges[row], x.PathsOf(model.Row(row))
		for i, link := range m.Links {
			if link.Relation != model.Reverts || link.Row == model.NoRow || len(own) == 0 {
				continue
			}
			all, target := x.PathsOf(link.Row), &x.Merges[link.Row]
			if len(own)*2 > len(all) || target.Has(model.RelandedBy) || slices.ContainsFunc(own, func(id model.PathID) bool { return !slices.Contains(all, id) }) {
				continue
			}
			m.Links[i].Relation = model.PartlyReverts
			back := slices.Index(target.Links, model.Link{Relation: model.RevertedBy, Number: m.Number, Row: model.Row(row)})
			target.Links[back].Relation = model.PartlyRevertedBy
		}
	}
}
