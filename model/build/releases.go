package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mergelog/model/text"

	"github.com/bmatcuk/doublestar/v4"

	"mergelog/model"
)

// IsRelease reports whether a tag's name holds a version.
func IsRelease(tag string) bool {
	_, ok := model.ParseTag(tag)
	return ok
}

// IsNamedRelease reports whether the release_tags setting names a tag.
func IsNamedRelease(tag string, globs []string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, tag) })
}

// Releases returns the release tags among in.Tags, oldest first, with those of the project's parts marked.
func Releases(in Input) []model.Tag {
	project := path.Base(parseRemote(in.Remote).project)
	var tags []placedTag
	for _, tag := range in.Tags {
		version, ok := model.ParseTag(tag.Name)
		if id := in.Graph.Find(tag.Commit); id != model.NoCommit && (ok || IsNamedRelease(tag.Name, in.ReleaseTags)) {
			undated := tag.Time == 0
			tag.Time = cmp.Or(tag.Time, in.Graph.Commits[id].Committed)
			family := familyOf(version.Prefix, project)
			if family == "" && isDate().MatchString(version.Number) {
				family = "a date"
			}
			tags = append(tags, placedTag{tag, version, id, family, tag.Time, undated})
		}
	}
	markLettered(in.Graph, tags)
	placeUndated(tags)
	sortTags(tags)
	partNamesakes(tags, project)
	partModuleTags(tags)
	families := make([]string, len(tags))
	for i, tag := range tags {
		families[i] = tag.family
	}
	own := ownFamilies(families, func(i int) int64 { return tags[i].Time })
	for i, tag := range tags {
		if in.ReleaseTags != nil {
			tags[i].Part = !IsNamedRelease(tag.Name, in.ReleaseTags)
		} else {
			tags[i].Part = !slices.Contains(own, tag.family)
		}
	}
	placeLateTags(in.Graph, tags)
	releases := make([]model.Tag, len(tags))
	for i, tag := range tags {
		releases[i] = tag.Tag
	}
	return releases
}

var isDate = text.Pattern(`^(?:\d{6,}|\d{4}-\d\d-\d\d)$`)

// ownFamilies takes the family of each tag, oldest first. Tags without a prefix are the
// project's, unless they are old strays beside a far larger family. So is the largest family to
// have ended as those began, or gone on for two years since they ended: the project renamed its tags.
func ownFamilies(tags []string, timeOf func(int) int64) []string {
	const twoYears = 2 * 365 * 24 * 60 * 60
	const minRenamed = 3
	count := func(tags []string) tally {
		sizes := tally{}
		for _, family := range tags {
			sizes[family]++
		}
		return sizes
	}
	sizes := count(tags)
	main, most := sizes.top()
	if sizes[""]*5 >= most || sizes[""] > 1 && slices.Contains(tags[len(tags)/2:], "") {
		main = ""
	}
	own := []string{main}
	first, last := slices.Index(tags, main), len(tags)
	for last > 0 && tags[last-1] != main {
		last--
	}
	if last == 0 {
		return own
	}
	outsides := [][]string{tags[:first]}
	if timeOf(len(tags)-1)-timeOf(last-1) >= twoYears {
		outsides = append(outsides, tags[last:])
	}
	for _, outside := range outsides {
		// A folder or a package is a part, whenever it was tagged.
		if family, n := count(outside).top(); n >= minRenamed && n*10 >= sizes[family]*9 && !strings.ContainsAny(family, "/@") {
			own = append(own, family)
		}
	}
	return own
}

// familyOf is empty for every prefix that says no more than "a release of this project", since projects change between them.
func familyOf(prefix, project string) string {
	switch word := strings.TrimRight(strings.ToLower(prefix), "-_/@."); word {
	case "release", "releases", "rel", "version", "ver", strings.ToLower(project):
		return ""
	default:
		return strings.ToLower(prefix)
	}
}

// WithReleases returns x with its release tags, and each row's first release. It changes x.Merges.
func WithReleases(x *model.Index, releases []model.Tag) *model.Index {
	released := *x
	released.Releases = releases
	own := slices.DeleteFunc(slices.Clone(releases), func(tag model.Tag) bool { return tag.Part })
	first := x.Graph.FirstContaining(model.FinalsFirst(own))
	for row := range x.Merges {
		x.Merges[row].FirstRelease = first(x.Merges[row].Commit).Name
	}
	return &released
}
