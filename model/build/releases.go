package build

import (
	"path"
	"slices"

	"mergelog/model"
	"mergelog/model/release"
)

// Releases returns the release tags among in.Tags, oldest first.
func Releases(in Input) []model.Tag {
	return release.Sort(in.Graph, in.Tags, path.Base(parseRemote(in.Remote).project), in.ReleaseTags)
}

// WithReleases returns x with its release tags, and each row's first release. It changes x.Merges.
func WithReleases(x *model.Index, releases []model.Tag) *model.Index {
	released := *x
	released.Releases = releases
	own := slices.DeleteFunc(slices.Clone(releases), func(tag model.Tag) bool { return tag.Part })
	first := x.Graph.FirstContaining(release.FinalsFirst(own))
	for row := range x.Merges {
		x.Merges[row].FirstRelease = first(x.Merges[row].Commit).Name
	}
	return &released
}
