package build

import (
	"path"

	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/release"
)

func (in *Input) projectName() string { return path.Base(parseRemote(in.Remote).project) }

// Releases returns the release tags among in.Tags, oldest first.
func Releases(in Input) []model.Tag {
	return release.Sort(in.Graph, in.Tags, in.projectName(), in.ReleaseTags, config.TagsOf(in.Packages))
}

// WithReleases returns x with its release tags, and each row's first release as if it had no packages. It changes x.Merges.
func WithReleases(x *model.Index, releases []model.Tag) *model.Index {
	released := *x
	released.Releases, released.Packages, released.ChangedPackages = releases, nil, nil
	release.SetFirstReleases(&released)
	return &released
}

// WithPackages returns x with its packages, and the first releases that follow from them.
// It needs the releases and the paths of x, and changes x.Merges.
func WithPackages(x *model.Index, in Input, files release.Files) *model.Index {
	divided := *x
	divided.Packages, divided.ChangedPackages = release.FindPackages(x, in.projectName(), files, in.Packages)
	if divided.Packages != nil {
		release.SetFirstReleases(&divided)
	}
	return &divided
}
