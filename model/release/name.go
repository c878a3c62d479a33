package release

import (
	"slices"
	"strings"

	"mergelog/model"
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
	// Other suffixes after a plus, such as +k3s1 and +build.5, are those of real releases.
	markerSuffix = text.Pattern(`(?i)^(\+|[_-]plus[_-])(git|dev|devel|next|snapshot|unreleased)$`)
	releaseWord  = text.Pattern(`^(releases?|rel|version|ver)(/|$)|/(releases?|v)$`)
)

// ParseTag reports false for a name that holds no version.
func ParseTag(tag string) (TagName, bool) {
	// A folder's name, as in "s3/v1.2.0" or "1.x/v1.2.0", is no part of the version.
	folder := strings.LastIndexAny(tag, "/@") + 1
	found := dottedVersion().FindStringSubmatch(tag[folder:])
	if found == nil {
		folder, found = 0, dottedVersion().FindStringSubmatch(tag)
		if found == nil {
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
func IsFinal(t model.Tag) bool {
	version, _ := ParseTag(t.Name)
	return t.Lettered || version.IsFinal()
}

// VersionOf spells a tag's version as model.Entry does, or returns "" if it has none.
func VersionOf(t model.Tag) string {
	version, _ := ParseTag(t.Name)
	return model.VersionKey(version.Number, version.Suffix)
}

// isMarker is true for a tag such as v3.2.0+git, which marks where work after a release began.
func (v TagName) isMarker() bool { return v.Suffix != "" && markerSuffix().MatchString(v.Suffix) }

// separators may stand between a name and its version, as in oven-v1.0, oven@1.0 and oven==1.0.
const separators = "-_/@.="

// familyName spells a name as Tag.Family does, so that Kiln_Glaze is kiln-glaze.
func familyName(name string) string {
	return strings.ReplaceAll(strings.TrimRight(strings.ToLower(name), separators), "_", "-")
}

// family returns the name in the prefix, less the words that only say "a release".
func (v TagName) family() string {
	if v.Prefix == "" {
		return ""
	}
	return familyName(releaseWord().ReplaceAllString(familyName(v.Prefix), ""))
}

// FinalsFirst returns the tags with the pre-releases last, and otherwise in their order.
func FinalsFirst(tags []model.Tag) []model.Tag {
	var finals, others []model.Tag
	for _, tag := range tags {
		if IsFinal(tag) {
			finals = append(finals, tag)
		} else {
			others = append(others, tag)
		}
	}
	return slices.Concat(finals, others)
}
