package main

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
)

const samples = 100

var finalTag = regexp.MustCompile(`\d$`)
var preRelease = regexp.MustCompile(`\d[-.]?[A-Za-z]`)

// releases checks evenly spaced merges against `git tag --contains`, within the family that mergelog chose.
func (o *oracle) releases() ([]figure, error) {
	f := figure{name: "First release right"}
	var rows []*model.Merge
	for row := range o.h.Merges {
		if m := &o.h.Merges[row]; !m.IsDirect() && !o.changesTaggedPackage(model.Row(row)) {
			rows = append(rows, m)
		}
	}
	for i := 0; i < len(rows); i += max(1, len(rows)/samples) {
		finals, others, err := o.firstTags(rows[i], o.isOwn)
		if err != nil {
			return nil, err
		}
		if finals == nil {
			finals = others
		}
		right := slices.Contains(finals, rows[i].FirstRelease) || finals == nil && rows[i].FirstRelease == ""
		f.note(right, !right, rows[i].Ref()+" "+rows[i].FirstRelease+" for "+strings.Join(finals, ","))
	}
	return []figure{f}, nil
}

// mergesAnotherBranch reports whether a merge's second parent has a row on another branch.
func (o *oracle) mergesAnotherBranch(m *model.Merge) bool {
	head := o.h.Graph.Commits[m.Commit].Parents[1]
	return slices.ContainsFunc(o.h.Merges, func(other model.Merge) bool { return other.Commit == head && other.Into != m.Into })
}

// firstTags returns the earliest final releases that contain a merge, and the earliest pre-releases, among the tags that count.
func (o *oracle) firstTags(m *model.Merge, counts func(tag string) bool) (finals, others []string, err error) {
	commit := m.Hash.String()
	if o.commits[commit].merge {
		// A release's own pull request may be tagged at its head.
		atHead, err := o.git("tag", "--points-at", commit+"^2")
		if err == nil && slices.ContainsFunc(strings.Fields(atHead), counts) && !o.mergesAnotherBranch(m) {
			commit += "^2"
		}
	}
	out, err := o.git("tag", "--contains", commit, "--format=%(creatordate:unix) %(refname:strip=2)", "--sort=creatordate")
	if err != nil {
		return nil, nil, err
	}
	// Tags of one second are equally early.
	var finalTime, otherTime, lowest string
	for line := range strings.Lines(out) {
		time, tag, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case !counts(tag):
		case finalTag.MatchString(tag) && !preRelease.MatchString(tag), o.isLetteredPatch(tag):
			if lowest == "" || slices.Compare(numbersIn(tag), numbersIn(lowest)) < 0 {
				lowest = tag
			}
			finalTime = cmp.Or(finalTime, time)
			if time == finalTime {
				finals = append(finals, tag)
			}
		default:
			otherTime = cmp.Or(otherTime, time)
			if time == otherTime {
				others = append(others, tag)
			}
		}
	}
	if finals != nil {
		finals, err = o.undoLateness(finals, lowest)
	}
	return finals, others, err
}

var lettered = regexp.MustCompile(`^(.*\d)z?[a-z]$`)

// isLetteredPatch reports whether a tag such as 3.2a is ahead of 3.2.
func (o *oracle) isLetteredPatch(tag string) bool {
	found := lettered.FindStringSubmatch(tag)
	if found == nil {
		return false
	}
	// Git fails where there is no tag without the letter.
	counts, err := o.git("rev-list", "--left-right", "--count", "refs/tags/"+found[1]+"...refs/tags/"+tag)
	return err == nil && strings.HasPrefix(counts, "0\t") && strings.TrimSpace(counts) != "0\t0"
}

// undoLateness allows for dates that mislead. The lowest version stands for the earliest where that
// contains it, or is lightweight and so has no date of its own. On one commit, v1.2.0 is as good as v1.2.
func (o *oracle) undoLateness(earliest []string, lowest string) ([]string, error) {
	if !slices.Contains(earliest, lowest) {
		kind, err := o.git("cat-file", "-t", "refs/tags/"+earliest[0])
		beyond, listErr := o.git("rev-list", "-1", "refs/tags/"+earliest[0]+"..refs/tags/"+lowest)
		err = errors.Join(err, listErr)
		if err != nil {
			return nil, err
		}
		if beyond == "" || !strings.HasPrefix(kind, "tag") {
			earliest = []string{lowest}
		}
	}
	twins, err := o.git("tag", "--points-at", "refs/tags/"+earliest[0]+"^{commit}")
	for twin := range strings.FieldsSeq(twins) {
		if strings.HasPrefix(twin, earliest[0]+".") {
			earliest = append(earliest, twin)
		}
	}
	return earliest, err
}

var digits = regexp.MustCompile(`\d+`)

func numbersIn(tag string) (numbers []int) {
	for _, part := range digits.FindAllString(tag, -1) {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}

func (o *oracle) isOwn(tag string) bool {
	return slices.ContainsFunc(o.h.Releases, func(t model.Tag) bool { return t.Name == tag && !t.Part })
}

// changesTaggedPackage reports whether a package's own tags release a row. The check of packages has such rows.
func (o *oracle) changesTaggedPackage(row model.Row) bool {
	return slices.ContainsFunc(o.h.PackagesOf(row), func(c model.PackageChange) bool { return !o.h.Packages[c.Package].InStep })
}
