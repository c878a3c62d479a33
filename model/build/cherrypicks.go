package build

import (
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

var (
	// "automated-cherry-pick-of-#1-#2-upstream-release-1.9", "cherry-pick-1-to-release-1.9"
	pickBranch = regexp.MustCompile(`(?i)cherry-?pick-(?:of-((?:#\d+-?)+|\d+(?:-|$))|(\d+)-to-)`)
	// "Cherry pick of #1 #2 on release-1.9.", "Manual cherrypick of #1", "Backport #1"
	pickPhrase = regexp.MustCompile(`(?im)^(?:\[[^\]]*\] *)?(?:this is an? )?(?:automated |automatic |manual(?:ly)? )?(?:cherry[- ]?pick(?:ed)?(?: of| from)?|backport(?: of)?)(?: pr| pull request)?:?((?:(?:[ ,&]| and )+#\d+)+)`)
	pickTail   = regexp.MustCompile(`(?i)^\W*((upstream|origin|on|to|onto|into)\W+)*((release|v)\W*[\d .]+(branch)?)?\W*$`)
)

// cherryPickSources combines branch, title, body and commits, which can disagree.
func (l *linker) cherryPickSources(d *draft) []model.Link {
	var links []model.Link
	if mentionsPick(d.Branch) {
		if found := pickBranch.FindStringSubmatch(d.Branch); found != nil {
			links = l.numbered(d, model.CherryPickOf, found[1]+found[2])
		}
	}
	for _, s := range []string{d.Title, d.Body} {
		for line := range strings.Lines(s) {
			if strings.Contains(line, "#") && mentionsPick(line) {
				if found := pickPhrase.FindStringSubmatch(line); found != nil {
					links = append(links, l.numbered(d, model.CherryPickOf, found[1])...)
				}
			}
		}
	}
	return append(links, l.hashed(d, model.CherryPickOf, "(cherry picked from commit")...)
}

// mentionsPick spares the patterns nearly every line.
func mentionsPick(s string) bool {
	return strings.Contains(s, "herry") || strings.Contains(s, "ackport")
}

// inherit gives a backport what it lacks of its sources' titles and notes.
func (l *linker) inherit(d *draft) {
	if !d.Has(model.CherryPickOf) {
		return
	}
	var titles, notes []string
	flagged := false
	for _, source := range l.targets(d, model.CherryPickOf) {
		titles = append(titles, source.Title)
		if source.Note != "" && !slices.Contains(notes, source.Note) {
			notes, flagged = append(notes, source.Note), flagged || source.ActionRequired
		}
	}
	if d.Note == "" {
		d.Note, d.ActionRequired = strings.Join(notes, "\n"), flagged
	}

	// The script's title is "Automated cherry pick of #1: TITLE", cut short or with no TITLE at all.
	at := pickPhrase.FindStringIndex(d.Title)
	if at == nil && d.pr.Title != "" {
		return
	}
	own := ""
	if at != nil && !pickTail.MatchString(d.Title[at[1]:]) {
		own = strings.TrimLeft(d.Title[at[1]:], " :-.")
	}
	scripted := at == nil || strings.HasPrefix(strings.ToLower(d.Title), "automat")
	switch {
	case len(titles) > 0 && (own == "" || scripted):
		d.Title = text.Cut(strings.Join(titles, "; "), maxTitle)
	case own == "":
		d.Title = l.titleFromCommits(d)
	case scripted || d.Title[at[1]] == ':':
		d.Title = own
	}
}
