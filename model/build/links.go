package build

import (
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
	"mergelog/model/text"
)

// linker resolves the numbers, hashes and titles that merges use for each other.
type linker struct {
	*builder
	// byNumber and byTitle hold their rows oldest first.
	byNumber map[int][]*draft
	byTitle  map[string][]*draft
	// owner holds, for each commit, the row that first brought it in.
	owner []*draft
}

// titleKey is what a title shares with the same one typed again.
func titleKey(title string) string { return strings.TrimRight(text.Fold(title), ". ") }

// link finds cherry-picks, reverts and changes that landed again.
func (b *builder) link() {
	l := &linker{
		builder:  b,
		byNumber: make(map[int][]*draft, len(b.drafts)),
		byTitle:  make(map[string][]*draft, len(b.drafts)),
		owner:    slices.Clone(b.at),
	}
	for _, d := range slices.Backward(b.drafts) {
		if d.Kind == model.Carrier {
			continue
		}
		l.byNumber[d.Number] = append(l.byNumber[d.Number], d)
		title := titleKey(d.Title)
		l.byTitle[title] = append(l.byTitle[title], d)
		for _, id := range d.Commits {
			if l.owner[id] == nil {
				l.owner[id] = d
			}
		}
	}
	found := make([][]model.Link, len(b.drafts))
	parallel.Each(len(b.drafts), func(i int) {
		if d := b.drafts[i]; d.Kind != model.Carrier && !d.pr.Rollup {
			found[i] = append(l.cherryPickSources(d), l.revertTargets(d)...)
		}
	})
	for i, d := range slices.Backward(b.drafts) {
		for _, link := range found[i] {
			l.connect(d, link)
		}
	}
	for _, d := range slices.Backward(b.drafts) {
		l.findReland(d)
	}
	for _, d := range slices.Backward(b.drafts) {
		l.inherit(d)
	}
}

var opposite = map[model.Relation]model.Relation{
	model.CherryPickOf: model.CherryPickedAs,
	model.Reverts:      model.RevertedBy,
	model.Relands:      model.RelandedBy,
}

func linkTo(r model.Relation, d *draft) model.Link {
	return model.Link{Relation: r, Number: d.Number, Row: d.row}
}

// connect records a link, once, at both of its ends.
func (l *linker) connect(d *draft, link model.Link) {
	if link.Row == d.row || slices.Contains(d.Links, link) {
		return
	}
	d.Links = append(d.Links, link)
	if link.Row != model.NoRow {
		target := l.drafts[link.Row]
		target.Links = append(target.Links, linkTo(opposite[link.Relation], d))
	}
}

// targets returns the rows that d links to by that relation.
func (l *linker) targets(d *draft, r model.Relation) []*draft {
	var targets []*draft
	for _, link := range d.Links {
		if link.Relation == r && link.Row != model.NoRow {
			targets = append(targets, l.drafts[link.Row])
		}
	}
	return targets
}

// numbered links to the pull requests that a list of numbers means to d: for a
// number used twice, the latest before d.
func (l *linker) numbered(d *draft, r model.Relation, numbers string) []model.Link {
	var links []model.Link
	for _, n := range dialect.Numbers(numbers) {
		if n == d.Number {
			continue
		}
		link := model.Link{Relation: r, Number: n, Row: model.NoRow}
		for _, other := range l.byNumber[n] {
			if link.Row == model.NoRow || other.row > d.row {
				link.Row = other.row
			}
		}
		links = append(links, link)
	}
	return links
}

var leadingHash = regexp.MustCompile(`^\s*([0-9a-f]{7,40})\b`)

// hashed links to the rows whose commits d's messages name after a phrase.
func (l *linker) hashed(d *draft, r model.Relation, phrase string) []model.Link {
	var links []model.Link
	scan := func(message string) {
		for {
			var ok bool
			if _, message, ok = strings.Cut(message, phrase); !ok {
				return
			}
			if found := leadingHash.FindStringSubmatch(message); found != nil {
				if ids := l.Graph.WithPrefix(found[1]); len(ids) == 1 && l.owner[ids[0]] != nil && l.owner[ids[0]] != d {
					links = append(links, linkTo(r, l.owner[ids[0]]))
				}
			}
		}
	}
	scan(d.Body)
	for _, id := range d.Commits {
		scan(l.commits[id].Message)
	}
	return links
}
