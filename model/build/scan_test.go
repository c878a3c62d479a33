package build_test

import (
	"reflect"
	"testing"

	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/internal/story"
)

// inputOf returns what the story's index is built from.
func inputOf(s *story.Story) build.Input {
	in := s.Build
	in.Graph = s.Snapshot().Graph
	in.Branches = append([]build.Branch{{Name: "main", Tip: s.Head}}, in.Branches...)
	return in
}

func TestEarlierScansChangeNothing(t *testing.T) {
	s := story.New()
	s.Merge(1, "wren/a", "Renew leases\n\nFixes #90\n/sig node\n```release-note\nLeases renew.\n```")
	s.Push("Park the dome (#2)\n\nCherry pick of #4\n\nCo-authored-by: Kite Heron <kite@example.com>")
	third := s.Push("Log the wind (#3)")
	var scans []build.Scan
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"nothing", func() {}},
		{"the source of a backport arrives", func() { s.Merge(4, "lark/b", "Park the dome") }},
		{"a body is synced", func() { s.Build.Pulls = []model.Pull{{Number: 3, Commit: third, Body: "Fixes #91"}} }},
		{"it is edited", func() { s.Build.Pulls[0].Body = "Reverts #1" }},
		{"an issue is linked", func() { s.Build.Pulls[0].Fixes = []string{"#92"} }},
	} {
		step.change()
		var got *model.Index
		got, scans = build.Index(inputOf(s), scans)
		if want, _ := build.Index(inputOf(s), nil); !reflect.DeepEqual(got.Merges, want.Merges) || !reflect.DeepEqual(got.Labels, want.Labels) {
			t.Errorf("after %s:\n got %+v\nwant %+v", step.name, got.Merges, want.Merges)
		}
	}
}

func TestARowIsNotReadTwice(t *testing.T) {
	s := story.New()
	s.Merge(1, "wren/a", "Renew leases\n\n```release-note\nLeases renew.\n```")
	_, scans := build.Index(inputOf(s), nil)
	scans[0].Facts.Note = "From the earlier index."
	s.Merge(2, "wren/b", "Park the dome")
	if x, _ := build.Index(inputOf(s), scans); x.Merges[1].Note != "From the earlier index." {
		t.Errorf("the note is %q", x.Merges[1].Note)
	}
}
