package load

import (
	"cmp"
	"slices"
	"strings"

	"mergelog/gitsrc"
	"mergelog/model/text"

	"mergelog/model/config"
	"mergelog/model/release"
)

// Refs returns the short names of the branches and tags, in the order in which to
// offer them: the default branch, release branches and then release tags with the
// newest version first, other branches, and other tags.
func (l *Loader) Refs(user config.Rules) ([]string, error) {
	resolver, err := l.repo.NewResolver(true)
	if err != nil {
		return nil, err
	}
	// The repository's rules may be at fault, and picking another ref may be the way out.
	rules, _ := (&settingsReader{Resolver: resolver, repo: l.repo}).rules(user)
	s := resolver.State
	defaults := defaultBranch(s)
	const theDefault, releaseBranch, releaseTag, otherBranch, otherTag = 0, 1, 2, 3, 4
	type ranked struct {
		name    string
		rank    int
		version version
	}
	var refs []ranked
	for _, prefix := range []string{gitsrc.BranchPrefix, gitsrc.RemotePrefix, gitsrc.TagPrefix} {
		for _, ref := range s.Named(prefix) {
			entry := ranked{name: strings.TrimPrefix(ref, prefix), rank: otherBranch}
			switch branch := s.BranchName(ref); {
			case prefix == gitsrc.TagPrefix && release.IsVersion(entry.name):
				entry.rank, entry.version = releaseTag, versionOf(entry.name)
			case prefix == gitsrc.TagPrefix:
				entry.rank = otherTag
			case defaults != nil && branch == defaults[0].Name:
				entry.rank = theDefault
			case rules.IsReleaseBranch(branch):
				entry.rank, entry.version = releaseBranch, versionOf(branch)
			}
			if len(s.Candidates(entry.name)) > 1 {
				entry.name = strings.TrimPrefix(ref, "refs/")
			}
			refs = append(refs, entry)
		}
	}
	slices.SortStableFunc(refs, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, b.version.compare(a.version)) })
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.name
	}
	return names, nil
}

// version is a name's parts, with numbers padded so that they compare as text.
type version struct {
	// component is true for a name such as api/v1.2.0, which versions one part of the project.
	component       bool
	numbers, suffix string
}

var (
	versionParts = text.Pattern(`^(.*/)?[^/]*?(\d+(?:[._-]\d+)*)([^/]*)$`)
	digits       = text.Pattern(`\d+`)
	preRelease   = text.Pattern(`(?i)^[._-]?(alpha|beta|rc|pre|dev|a\d|b\d|m\d)`)
)

func versionOf(name string) version {
	parts := versionParts().FindStringSubmatch(name)
	if parts == nil {
		return version{}
	}
	padded := func(s string) string {
		return digits().ReplaceAllStringFunc(s, func(n string) string { return strings.Repeat("0", max(0, 20-len(n))) + n })
	}
	// A pre-release comes before the version itself, and anything else after it.
	stage := "1"
	if preRelease().MatchString(parts[3]) {
		stage = "0"
	}
	return version{parts[1] != "" && parts[1] != "release/" && parts[1] != "stable/", padded(parts[2]), stage + padded(parts[3])}
}

// compare is positive if v is the newer, or is the whole project's where other is a component's.
func (v version) compare(other version) int {
	switch {
	case v.component == other.component:
		return cmp.Or(strings.Compare(v.numbers, other.numbers), strings.Compare(v.suffix, other.suffix))
	case v.component:
		return -1
	}
	return 1
}
