package build

import (
	"slices"
	"sort"
	"strings"

	"mergelog/model"
)

// findReland links a reverted change to the merge that brought it back: a revert
// of its revert, or else the next merge on that branch under one of its secondTitles.
func (l *linker) findReland(d *draft) {
	for _, revert := range l.targets(d, model.RevertedBy) {
		again := l.targets(revert, model.RevertedBy)
		if again == nil {
			again = l.nextTitled(revert, secondTitles(d.Title, l.commits[d.Commit].Subject()))
		}
		for _, other := range again {
			l.connect(other, linkTo(model.Relands, d))
		}
	}
}

// nextTitled returns the first row after d on its branch that has one of the titles, or nothing. The first title that is found wins.
func (l *linker) nextTitled(d *draft, titles []string) []*draft {
	for _, title := range titles {
		same := l.withTitle(title)
		later := same[sort.Search(len(same), func(i int) bool { return same[i].row < d.row }):]
		later = later[:min(len(later), maxNamesakes)]
		if i := slices.IndexFunc(later, func(o *draft) bool { return o.Into == d.Into }); i >= 0 {
			return later[i : i+1]
		}
	}
	return nil
}

// A second attempt says so before or after its first title. Punctuation does not count, so "Re-add" is among these.
var (
	againBefore = []string{"Reapply", "Reland", "Readd", "Reintroduce", "Resubmit", "Redo", "Restore", "Unrevert", "Bring back"}
	againAfter  = []string{"again", "take 2", "take two", "try 2", "attempt 2", "2nd attempt", "second attempt"}
)

// secondTitles returns the titles under which a change may land again. helm's "Add `helm get metadata`
// command" came back as "Restore `helm get metadata` command". Git's "Reapply" quotes the whole subject.
func secondTitles(title, subject string) []string {
	titles := []string{title, "Reapply " + subject}
	scope, added := addedBy(title)
	for _, words := range againBefore {
		titles = append(titles, words+" "+title)
		if added != "" {
			titles = append(titles, scope+words+" "+added)
		}
	}
	for _, words := range againAfter {
		titles = append(titles, title+" "+words)
	}
	return titles
}

// addedBy takes apart "SCOPE: Add THING". It returns no thing for another verb, since "Restore THING" is the opposite of "Remove THING".
func addedBy(title string) (scope, thing string) {
	if at := strings.Index(title, ": "); at >= 0 {
		scope, title = title[:at+len(": ")], title[at+len(": "):]
	}
	verb, rest, _ := strings.Cut(title, " ")
	if !slices.Contains([]string{"add", "adds", "added", "introduce", "implement"}, strings.ToLower(verb)) {
		return "", ""
	}
	return scope, rest
}
