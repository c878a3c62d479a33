package build_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func author(_ model.Row, m *model.Merge) string { return m.Author }

// as makes the next commits that person's, given as "Name <email>".
func as(s *story.Story, who string) *story.Story {
	s.Author, s.Email, _ = strings.Cut(strings.TrimSuffix(who, ">"), " <")
	return s
}

func atHome() *story.Story {
	s := story.New()
	s.Build.Remote = "https://github.com/sky/orrery"
	return s
}

func TestOnePersonIsOneAuthor(t *testing.T) {
	s := atHome()
	s.Merge(1, "wrenf/a", "Names a login")
	s.Push("Names none (#2)")
	s.Merge(3, "sky/revert-1-a", "From the organisation's own branch")
	as(s, "Wren Finch <wren@work.example>").Push("From another address (#4)")
	as(s, "Kite Lark").Push("By someone with no login (#5)")
	side := s.Commit("Written", s.Head)
	as(s, "The Merger").Push("Merged by someone else (#6)", side)
	as(s, "Ona Brook <12+ona-v@users.noreply.github.com>").Push("From a private address (#7)")
	as(s, "ona <ona@example.com>").Push("Known to the mailmap (#8)")
	s.Build.Mailmap = "# People\r\nOna Brook <12+ona-v@users.noreply.github.com> ONA <Ona@Example.com>\r\n"
	expectRows(t, s.Snapshot(), author, "8 ona-v", "7 ona-v", "6 Kite Lark", "5 Kite Lark", "4 wrenf", "3 wrenf", "2 wrenf", "1 wrenf")
}

func TestARobotThatTidiesABranchIsNotItsAuthor(t *testing.T) {
	s := atHome()
	side := as(s, "Wren Finch").Commit("Written", s.Head)
	side = as(s, "tidy[bot]").Commit("Tidied", side)
	side = s.Commit("Tidied again", side)
	as(s, "The Merger").Push("Merge pull request #1 from sky/a\n\nPark", side)
	expectRows(t, s.Snapshot(), author, "1 Wren Finch")
}

func TestAnOrganisationIsNoPerson(t *testing.T) {
	s := atHome()
	as(s, "Wren Finch").Merge(1, "aviary/a", "From a team's fork")
	as(s, "Kite Lark").Merge(2, "aviary/a", "From a team's fork")
	as(s, "Ona Brook <obrook@lenses.example.com>").Merge(3, "EXAMPLE/a", "From her employer's")
	as(s, "Bo Lind <bo@skylark.org>").Merge(4, "skylark/a", "From the login of his own domain")
	expectRows(t, s.Snapshot(), author, "4 skylark", "3 Ona Brook", "2 Kite Lark", "1 Wren Finch")
}

func TestCarryingSomeonesCommitOnceDoesNotRenameThem(t *testing.T) {
	s := atHome()
	var want []string
	for n := range 2 {
		s.Merge(n+1, "sky/a", "From a branch here")
		want = append([]string{fmt.Sprint(n+1, " Wren Finch")}, want...)
	}
	s.Merge(9, "kite/a", "Her commit, sent in by another")
	expectRows(t, s.Snapshot(), author, append([]string{"9 kite"}, want...)...)
}

func TestASharedAddressJoinsNobody(t *testing.T) {
	s := atHome()
	as(s, "Wren Finch <team@example.com>").Merge(1, "wrenf/a", "Hers")
	as(s, "Kite Lark <team@example.com>").Push("His (#2)")
	as(s, "Ona Brook <1+ona@users.noreply.github.com>").Push("One of two of that name (#3)")
	as(s, "Ona Brook <2+brook@users.noreply.github.com>").Push("The other (#4)")
	expectRows(t, s.Snapshot(), author, "4 brook", "3 ona", "2 Kite Lark", "1 wrenf")
}

func TestAMergeBotIsNobody(t *testing.T) {
	s := story.New()
	for range 25 {
		side := as(s, "Wren Finch").Commit("Work", s.Head)
		as(s, "Butler").Push(`Merge "Work"`, side)
	}
	s.Push(`Merge "Nothing new"`, s.Head)
	if h := s.Snapshot(); h.Merges[0].Author != "" || h.Merges[1].Author != "Wren Finch" {
		t.Errorf("the authors are %q and %q", h.Merges[0].Author, h.Merges[1].Author)
	}
}

func TestARobotsBackportIsItsSourcesAuthors(t *testing.T) {
	s := atHome()
	fork := s.Head
	main := s.Push("Park the dome (#1)\n\nCo-authored-by: Kite Lark <kite@example.com>\nco-authored-by: Wren Finch <w@example.com>")
	s.Head = fork
	s.Branch("release-1", func() {
		as(s, "patcher[bot]").Push("Park the dome (#1) (#2)\n\nCo-authored-by: Wren Finch <w@example.com>")
	})
	s.Head = main
	expectRows(t, everyLine(s), func(_ model.Row, m *model.Merge) string { return fmt.Sprint(m.Author, m.CoAuthors, m.ByBot) },
		"2 Wren Finch[] false", "1 Wren Finch[Kite Lark] false")
}

// everyLine selects the rows of the release branches too.
func everyLine(s *story.Story) *model.Snapshot {
	h := s.Snapshot()
	h.Rows = nil
	for row := range h.Merges {
		h.Rows = append(h.Rows, model.Row(row))
	}
	return h
}

func TestTheMergeOfADevelopBranchIsNotItsBusiestContributors(t *testing.T) {
	s := atHome()
	s.Merge(1, "wrenf/a", "On the main line")
	main := s.Head
	as(s, "Kite Lark").Merge(2, "kite/a", "Into develop")
	s.Merge(3, "kite/b", "Into develop")
	as(s, "Ona Brook").Merge(4, "ona/a", "Into develop")
	s.Head = as(s, "Wren Finch").Commit("Merge pull request #5 from sky/develop\n\nRelease", main, s.Head)
	expectRows(t, s.Snapshot(), author, "5 wrenf", "4 ona", "3 kite", "2 kite", "1 wrenf")
}

func TestOpeningOnePullRequestForSomeoneDoesNotRenameThem(t *testing.T) {
	s := atHome()
	var want []string
	for n := range 7 {
		s.Push(fmt.Sprintf("Hers (#%d)", n+1))
		want = append([]string{fmt.Sprint(n+1, " Wren Finch")}, want...)
	}
	s.Build.Pulls = []model.Pull{{Number: 9, Login: "kite", Commit: s.Push("Her commit, sent in by another (#9)")}}
	expectRows(t, s.Snapshot(), author, append([]string{"9 kite"}, want...)...)
}

func TestASignatureThatIsOnlyAHandleDoesNotSplitItsOwner(t *testing.T) {
	s := atHome()
	as(s, "bluejay <bluejay@users.noreply.github.com>").Push("Edited on the web (#1)")
	for n := 2; n <= 4; n++ {
		as(s, "Rowan Teal <rowan@example.org>").Merge(n, "bluejay/a", "From his fork")
	}
	s.Push("Squashed (#5)")
	expectRows(t, s.Snapshot(), author, "5 bluejay", "4 bluejay", "3 bluejay", "2 bluejay", "1 bluejay")
}

func TestAForkUsedOnceBySomeoneWithALoginIsNoAuthor(t *testing.T) {
	s := atHome()
	s.Merge(1, "wrenfinch/a", "From her own fork")
	side := s.Commit("Written", s.Head)
	as(s, "The Merger").Push("Merge pull request #2 from aviary/a\n\nFrom her organisation's", side)
	expectRows(t, s.Snapshot(), author, "2 wrenfinch", "1 wrenfinch")
}

func TestEachOfANamesManyAddressesKeepsItsOwnLogin(t *testing.T) {
	s := atHome()
	var want []string
	for n := 1; n <= 100; n++ {
		login := fmt.Sprintf("agent%03d", n)
		as(s, "Build Agent <"+login+"@example.com>").Merge(n, login+"/a", "Work")
		want = append([]string{fmt.Sprint(n, " ", login)}, want...)
	}
	expectRows(t, s.Snapshot(), author, want...)
}
