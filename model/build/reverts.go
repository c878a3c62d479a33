package build

import (
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/internal/dialect"
)

var (
	// In "revert-2-revert-1-topic" only the first number is what this merge reverts.
	revertBranch = regexp.MustCompile(`(?:^|/)revert-(\d+)(?:-|$)`)
	revertPhrase = regexp.MustCompile(`(?m)^(?:This r|R)everts (?:merge request )?([\w.-]+/[\w.-]+)?[#!](\d+)`)
)

// revertTargets trusts the surest sign that a merge has, and only that one.
func (l *linker) revertTargets(d *draft) []model.Link {
	if strings.Contains(d.Branch, "revert-") {
		if found := revertBranch.FindStringSubmatch(d.Branch); found != nil {
			return l.numbered(d, model.Reverts, found[1])
		}
	}
	var links []model.Link
	if strings.Contains(d.Body, "everts ") {
		for _, found := range revertPhrase.FindAllStringSubmatch(d.Body, -1) {
			if l.remote.mayBe(found[1]) {
				links = append(links, l.numbered(d, model.Reverts, found[2])...)
			}
		}
	}
	if links == nil {
		links = l.hashed(d, model.Reverts, "This reverts commit")
	}
	if title, ok := quoted(d.Title, "Revert "); ok && links == nil {
		links = l.titled(d, model.Reverts, title)
	}
	return links
}

// quoted returns TITLE from `VERB "TITLE"`.
func quoted(s, verb string) (string, bool) {
	s, ok := strings.CutPrefix(s, verb+`"`)
	end := strings.LastIndexByte(s, '"')
	if !ok || end < 0 {
		return "", false
	}
	return s[:end], true
}

// titled links to the latest earlier row with that title, on d's branch if there is one.
func (l *linker) titled(d *draft, r model.Relation, title string) []model.Link {
	candidates := l.byTitle[titleKey(title)]
	if prs := dialect.Parse(title, 1); len(prs) == 1 && prs[0].Number != 0 {
		// Git quotes the whole subject, which may hold the number.
		candidates = l.byNumber[prs[0].Number]
	}
	var best *draft
	for _, other := range candidates {
		if other.row > d.row && (best == nil || other.Into == d.Into || best.Into != d.Into) {
			best = other
		}
	}
	if best == nil {
		return nil
	}
	return []model.Link{linkTo(r, best)}
}

// findReland links a reverted change to the merge that brought it back: a revert
// of its revert, or else the next merge on that branch under the same title.
func (l *linker) findReland(d *draft) {
	for _, revert := range l.targets(d, model.RevertedBy) {
		again := l.targets(revert, model.RevertedBy)
		if again == nil {
			same := slices.Concat(l.byTitle[titleKey(d.Title)], l.byTitle[titleKey(`Reapply "`+d.Title+`"`)])
			if i := slices.IndexFunc(same, func(o *draft) bool { return o.row < revert.row && o.Into == revert.Into }); i >= 0 {
				again = same[i : i+1]
			}
		}
		for _, other := range again {
			l.connect(other, linkTo(model.Relands, d))
		}
	}
}
