package build

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mergelog/model"
)

// versionLead is what makes a lone number a version.
const versionLead = `(?:^[vVr]?|(?i:release)[-_/]v?)`

var (
	version     = regexp.MustCompile(`(?:` + versionLead + `?(?:\d+(?:[._]\d+)+|\d{4}-\d\d-\d\d)|` + versionLead + `\d+\b)(.*)$`)
	finalSuffix = regexp.MustCompile(`(?i)^(\+.*|[._-]?(post\d*|final|release|ga|stable|lts))?$`)
)

// IsRelease reports whether a tag's name holds a version.
func IsRelease(tag string) bool { return version.MatchString(tag) }

func isFinal(tag string) bool { return finalSuffix.MatchString(version.FindStringSubmatch(tag)[1]) }

// findReleases sets each row's first release, and returns the release tags oldest first.
func (b *builder) findReleases() []model.Tag {
	var tags []model.Tag
	for _, tag := range b.Tags {
		if id := b.Graph.Find(tag.Commit); id != model.NoCommit && IsRelease(tag.Name) {
			tag.Time = cmp.Or(tag.Time, b.commits[id].Committed)
			tags = append(tags, tag)
		}
	}
	slices.SortFunc(tags, func(x, y model.Tag) int {
		// On one commit, "v1.2.3" says more than a moving "v1".
		return cmp.Or(cmp.Compare(x.Time, y.Time), cmp.Compare(b.Graph.Find(x.Commit), b.Graph.Find(y.Commit)),
			strings.Count(y.Name, ".")-strings.Count(x.Name, "."), strings.Compare(x.Name, y.Name))
	})

	first := make([]string, len(b.commits))
	for _, final := range []bool{true, false} {
		for _, tag := range tags {
			if isFinal(tag.Name) != final {
				continue
			}
			for pending := []model.CommitID{b.Graph.Find(tag.Commit)}; len(pending) > 0; {
				id := pending[len(pending)-1]
				if pending = pending[:len(pending)-1]; id != model.NoCommit && first[id] == "" {
					first[id] = tag.Name
					pending = append(pending, b.commits[id].Parents...)
				}
			}
		}
	}
	for _, d := range b.drafts {
		d.FirstRelease = first[d.Commit]
	}
	return tags
}
