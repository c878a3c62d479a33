package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/release"
)

// titles checks the to-do list against the backports that kept their source's distinctive
// title: one of five words or more, which the main branch and the release branch each have once.
func (o *oracle) titles() ([]figure, error) {
	onMain, err := o.titlesOf("HEAD")
	if err != nil {
		return nil, err
	}
	missing := figure{name: "Same title, but to do"}
	for _, ref := range release.ShippingOf(o.h).Branches() {
		held, err := o.commitsOf(ref.Name)
		if err != nil {
			return nil, err
		}
		tips, _ := o.git("for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes/*/"+ref.Name, "refs/heads/"+ref.Name)
		onBranch, err := o.titlesOf(cmp.Or(strings.TrimSpace(tips), ref.Name), "--not", "HEAD")
		if err != nil {
			return nil, err
		}
		_, lacking, err := o.sides("on:" + ref.Name)
		if err != nil {
			return nil, err
		}
		for _, title := range slices.Sorted(maps.Keys(onBranch)) {
			sources := onMain[title]
			if len(sources) != 1 || len(onBranch[title]) != 1 || held[sources[0]] || len(strings.Fields(title)) < 5 {
				continue
			}
			// A backport that was reverted is rightly missing.
			row := o.h.RowOf(sources[0])
			if row != model.NoRow && !isReverted(title, onBranch) {
				missing.note(lacking[row], lacking[row], o.h.Merges[row].Ref()+" on "+ref.Name)
			}
		}
	}
	return []figure{missing}, nil
}

func isReverted(title string, onBranch map[string][]string) bool {
	for other := range onBranch {
		if strings.Contains(other, "revert") && other != title && strings.Contains(other, title) {
			return true
		}
	}
	return false
}

var titleMarks = regexp.MustCompile(`^(?:\[[^\]]*\] *)+|(?: \(#\d+\))+$`)

// titlesOf files the first parents' hashes under their titles, in lower case and without branch tags or numbers.
func (o *oracle) titlesOf(revisions ...string) (map[string][]string, error) {
	log, err := o.git(slices.Concat([]string{"log", "-z", "--first-parent", "--format=%H%n%s%n%b"}, revisions, []string{"--"})...)
	titles := map[string][]string{}
	for entry := range strings.SplitSeq(log, "\x00") {
		lines := strings.Split(entry, "\n")
		if len(lines) < 3 {
			continue
		}
		title := lines[1]
		if mergeSubject.MatchString(title) {
			title = lines[2]
		}
		title = strings.ToLower(titleMarks.ReplaceAllString(strings.TrimSpace(title), ""))
		titles[title] = append(titles[title], lines[0])
	}
	return titles, err
}
