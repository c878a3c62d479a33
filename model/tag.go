package model

import (
	"slices"
	"strings"

	"mergelog/model/text"
)

// TagName is a tag's name taken apart: "api/v1.2.0-rc.1" has the prefix "api/",
// the number "1.2.0" and the suffix "-rc.1".
type TagName struct{ Prefix, Number, Suffix string }

var (
	dottedVersion = text.Pattern(`^(.*?)[vV]?(\d+(?:[._]\d+)+|\d{4}-\d\d-\d\d)(.*)$`)
	// A lone number is a version only at the start, or after the word release.
	loneVersion = text.Pattern(`^(?:[vVr]?|(.*(?i:release)[-_/])v?)(\d+)\b(.*)$`)
	finalSuffix = text.Pattern(`(?i)^(\+.*|[._-]?(post\d*|final|release|ga|stable|lts))?$`)
)

// ParseTag reports false for a name that holds no version.
func ParseTag(tag string) (TagName, bool) {
	// A folder's name, as in "s3/v1.2.0" or "1.x/v1.2.0", is no part of the version.
	folder := strings.LastIndexAny(tag, "/@") + 1
	found := dottedVersion().FindStringSubmatch(tag[folder:])
	if found == nil {
		if folder, found = 0, dottedVersion().FindStringSubmatch(tag); found == nil {
			found = loneVersion().FindStringSubmatch(tag)
		}
	}
	if found == nil {
		return TagName{}, false
	}
	return TagName{tag[:folder] + found[1], found[2], found[3]}, true
}

// IsFinal is false for a pre-release.
func (v TagName) IsFinal() bool { return v.Suffix == "" || finalSuffix().MatchString(v.Suffix) }

// IsFinal is false for a pre-release.
func (t Tag) IsFinal() bool {
	version, _ := ParseTag(t.Name)
	return t.Lettered || version.IsFinal()
}

// IsKinOf reports whether two tags are releases of the same thing: of the project, or of one part.
func (t Tag) IsKinOf(other Tag) bool {
	if !t.Part || !other.Part {
		return t.Part == other.Part
	}
	own, _ := ParseTag(t.Name)
	theirs, _ := ParseTag(other.Name)
	return own.Prefix == theirs.Prefix
}

// FinalsFirst returns the tags with the pre-releases last, and otherwise in their order.
func FinalsFirst(tags []Tag) []Tag {
	var finals, others []Tag
	for _, tag := range tags {
		if tag.IsFinal() {
			finals = append(finals, tag)
		} else {
			others = append(others, tag)
		}
	}
	return slices.Concat(finals, others)
}

// FirstContaining returns a function that gives the first of the tags to contain a commit, or the zero Tag.
func (g *Graph) FirstContaining(tags []Tag) func(CommitID) Tag {
	// first holds a position in tags, plus one.
	first := make([]int32, len(g.Commits))
	var pending []CommitID
	for i, tag := range tags {
		for pending = append(pending, g.Find(tag.Commit)); len(pending) > 0; {
			id := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; id != NoCommit && first[id] == 0 {
				first[id] = int32(i + 1)
				pending = append(pending, g.Commits[id].Parents...)
			}
		}
	}
	return func(id CommitID) Tag {
		if first[id] == 0 {
			return Tag{}
		}
		return tags[first[id]-1]
	}
}
