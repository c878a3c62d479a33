package release

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/model/text"

	"github.com/bmatcuk/doublestar/v4"

	"mergelog/model"
)

// IsVersion reports whether a tag's name holds a version.
func IsVersion(tag string) bool {
	_, ok := ParseTag(tag)
	return ok
}

// IsNamed reports whether the release_tags setting names a tag.
func IsNamed(tag string, globs []string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, tag) })
}

// Sort returns the releases among some tags, oldest first, with those of the project's parts
// marked. Project is the repository's name, and globs are the release_tags setting.
func Sort(g *model.Graph, all []model.Tag, project string, globs []string) []model.Tag {
	var tags []placedTag
	for _, tag := range all {
		version, ok := ParseTag(tag.Name)
		if id := g.Find(tag.Commit); id != model.NoCommit && (ok || IsNamed(tag.Name, globs)) {
			undated := tag.Time == 0
			tag.Time = cmp.Or(tag.Time, g.Commits[id].Committed)
			family := familyOf(version.Prefix, project)
			if family == "" && isDate().MatchString(version.Number) {
				family = "a date"
			}
			tags = append(tags, placedTag{tag, version, id, family, tag.Time, undated})
		}
	}
	markLettered(g, tags)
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
		if globs != nil {
			tags[i].Part = !IsNamed(tag.Name, globs)
		} else {
			tags[i].Part = !slices.Contains(own, tag.family)
		}
	}
	placeLateTags(g, tags)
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
	sizes, main := familySizes(tags)
	most := sizes[main]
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
		counts, family := familySizes(outside)
		if n := counts[family]; n >= minRenamed && n*10 >= sizes[family]*9 && !strings.ContainsAny(family, "/@") {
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

// familySizes counts the tags of each family. Of equals, the largest is the first in the alphabet.
func familySizes(families []string) (sizes map[string]int, largest string) {
	sizes = map[string]int{}
	for _, family := range families {
		sizes[family]++
		if cmp.Or(sizes[family]-sizes[largest], strings.Compare(largest, family)) > 0 {
			largest = family
		}
	}
	return sizes, largest
}
