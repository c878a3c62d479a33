package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mergelog/model"
	"mergelog/model/describe"
	"mergelog/model/internal/story"
	"mergelog/model/release"
)

// releasesFact returns what the About tab says of where a pull request is.
func releasesFact(h *model.Snapshot, number int) string {
	facts := describe.Facts(h.Item(h.Numbered(number)[0]))
	if i := slices.IndexFunc(facts, func(f describe.Fact) bool { return f.Name == "releases" }); i >= 0 {
		return facts[i].Value
	}
	return ""
}

func TestWhereAChangeIs(t *testing.T) {
	s := story.New()
	s.Merge(1, "wren/a", "Old")
	s.Tag("v1.9.0")
	nine := s.Head
	s.Merge(2, "wren/b", "Middle")
	s.Tag("v1.10.0")
	ten := s.Head
	s.Merge(3, "wren/c", "Fix")
	s.Merge(4, "wren/d", "Bad on the branch")
	s.Merge(5, "wren/e", "Bad everywhere")
	s.Merge(6, "wren/revert-5-e", "Undo")
	s.Merge(7, "wren/f", "Twice")
	s.Merge(8, "wren/revert-7-f", "Undo")
	s.Tag("api/v3.0.0")
	s.Tag("v1.11.0-rc.1")
	s.Tag("v1.11.0")
	s.Merge(9, "wren/revert-8-revert-7-f", "Redo")
	s.Tag("v1.12.0")
	s.Merge(10, "wren/g", "New")
	s.BranchAt(ten, "release-1.10", func() {
		s.Merge(20, "kite/cherry-pick-3-to-release-1.10", "Pick")
		s.Merge(21, "kite/cherry-pick-4-to-release-1.10", "Pick 4")
		s.Merge(22, "kite/revert-21-pick", "Undo")
		s.Merge(23, "kite/cherry-pick-5-to-release-1.10", "Pick 5")
		s.Tag("v1.10.1")
		s.Merge(24, "kite/cherry-pick-6-to-release-1.10", "Pick the undoing")
	})
	s.BranchAt(nine, "release-1.9", func() {
		s.Merge(31, "kite/h", "Began here")
		s.Tag("v1.9.1")
		s.Merge(30, "kite/cherry-pick-3-to-release-1.9", "Pick")
	})
	s.Merge(11, "kite/cherry-pick-31-to-main", "Pick")
	h := s.Snapshot()
	for number, want := range map[int]string{
		1:  "",
		2:  "v1.10.0; not on release-1.9",
		3:  "v1.11.0, v1.10.1 (#20); unreleased on release-1.9 (#30)",
		4:  "v1.11.0; reverted on release-1.10 (#22); not on release-1.9",
		5:  "v1.10.1 (#23); reverted on release-1.10 (#24); not on release-1.9",
		7:  "v1.12.0 (#9); not on release-1.10, release-1.9",
		10: "none; not on release-1.10, release-1.9",
		11: "v1.9.1 (#31); not on release-1.10",
		20: "v1.11.0 (#3), v1.10.1; unreleased on release-1.9 (#30)",
	} {
		if got := releasesFact(h, number); got != want {
			t.Errorf("#%d: got %q, want %q", number, got, want)
		}
	}
}

func TestAFixThatIsMergedUpShipsOnEachLine(t *testing.T) {
	s := story.New()
	s.Tag("v1.0.0")
	fork := s.Head
	s.Merge(1, "wren/a", "Feature")
	s.Tag("v2.0.0")
	var fixed model.Hash
	s.BranchAt(fork, "1.0", func() {
		fixed = s.Merge(2, "wren/b", "Fix")
		s.Tag("v1.0.1")
	})
	s.Push("Merge branch '1.0'", fixed)
	for _, tag := range []string{"v2.0.1", "v2.0.2", "v2.1.0"} {
		s.Push("Release")
		s.Tag(tag)
	}
	if got := releasesFact(s.Snapshot(), 2); got != "v2.0.1, v1.0.1" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyABranchWithRecentCommitsIsLive(t *testing.T) {
	s := story.New()
	s.Branch("release-1.9", func() { s.Merge(1, "wren/a", "Last fix") })
	s.Now = s.Now.AddDate(0, 0, release.LiveDays+1)
	s.Merge(2, "wren/b", "Work")
	s.Branch("release-1.10", func() {})
	s.Branch("origin/release-1.10", func() { s.Merge(3, "wren/c", "Not pulled") })
	var got []string
	for _, b := range release.ShippingOf(s.Snapshot()).Branches() {
		got = append(got, b.Name+map[bool]string{true: " live"}[b.Live])
	}
	if want := "origin/release-1.10 live, release-1.9"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestedPullRequestsFollowTheirCarrier(t *testing.T) {
	s := story.New()
	s.Build.Remote = "https://github.com/wren/dome"
	fork := s.Merge(100, "wren/base", "Base")
	carry := func(number int, branch string, write func(), paths ...string) {
		base := s.Head
		write()
		tip := s.Head
		s.Head = base
		s.Touch(s.Push(fmt.Sprintf("Merge pull request #%d from wren/%s\n\nCarry %[2]s", number, branch), tip), paths...)
	}
	carry(101, "big", func() {
		carry(102, "inner", func() { s.Merge(103, "wren/a", "Deep", "a") }, "a")
		s.Merge(104, "wren/b", "Left behind", "b")
		s.Merge(105, "wren/c", "Taken back", "a")
		s.Merge(106, "wren/revert-105-c", "Undo", "a")
	}, "a", "b")
	s.Tag("v1.2.0")
	s.BranchAt(fork, "release-1.1", func() {
		s.Merge(110, "kite/cherry-pick-101-to-release-1.1", "Pick", "a")
		s.Tag("v1.1.1")
	})
	s.BranchAt(fork, "release-1.0", func() {
		s.Merge(111, "kite/cherry-pick-101-to-release-1.0", "Pick", "a", "b")
		s.Merge(112, "kite/revert-111-pick", "Undo the pick", "a", "b")
	})
	h := s.Snapshot()
	for number, want := range map[int]string{
		102: "v1.2.0, v1.1.1 (#110); reverted on release-1.0 (#112)",
		103: "v1.2.0, v1.1.1 (#110); reverted on release-1.0 (#112)",
		104: "v1.2.0; reverted on release-1.0 (#112); not on release-1.1",
		105: "none; not on release-1.1, release-1.0",
	} {
		if got := releasesFact(h, number); got != want {
			t.Errorf("#%d: got %q, want %q", number, got, want)
		}
	}
}
