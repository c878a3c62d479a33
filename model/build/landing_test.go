package build_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/internal/story"
)

// hiddenTitles returns the titles of the hidden rows, newest first.
func hiddenTitles(h *model.Snapshot) (titles []string) {
	for _, m := range h.Merges {
		if m.Hidden {
			titles = append(titles, m.Title)
		}
	}
	return titles
}

func TestADirectCommitIsHiddenOnlyWhereItIsTheException(t *testing.T) {
	s := story.New()
	for i := range 60 {
		s.Push(fmt.Sprintf("Early work %d", i))
	}
	for i := range 60 {
		s.Merge(i+1, "wren/a", "Reviewed work")
		if i == 40 {
			s.Push("Slip a typo in")
		}
	}
	s.Now = s.Now.AddDate(3, 0, 0)
	s.Push("Take it up again")
	s.Push("Go on alone")
	if got := hiddenTitles(s.Snapshot()); !slices.Equal(got, []string{"Slip a typo in"}) {
		t.Errorf("hidden are %q", got)
	}
}

func TestACherryPickOnAReleaseBranchIsAlwaysARow(t *testing.T) {
	s := story.New()
	fork := s.Head
	s.Push("Keep the shutter closed in hail (#1)")
	s.BranchAt(fork, "release-1", func() {
		for i := range 9 {
			s.Merge(i+10, "wren/a", "Reviewed")
		}
		s.Push("Mend the reel\n\n(cherry picked from commit 1234567890123456789012345678901234567890)")
		s.Record(s.Push("Oil the hinge")).Authored = 1
		s.Push("Keep the shutter closed in hail")
		s.Push("Bump the version")
	})
	if got := hiddenTitles(s.Snapshot()); !slices.Equal(got, []string{"Bump the version", "Start"}) {
		t.Errorf("hidden are %q", got)
	}
}

func TestAClosingLineNumbersARebasedPullRequest(t *testing.T) {
	s := story.New()
	s.Build.Remote = "https://github.com/sky/orrery"
	for n := 101; n < 110; n++ {
		s.Push(fmt.Sprintf("dome: tune motor %d\n\nCloses #%[1]d", n))
	}
	s.Push("mount: free the gear\n\nCloses #110")
	s.Push("mount: test the gear\n\nCloses #110")
	s.Step = 0
	s.Record(s.Push("reel: split the file")).Authored = 1
	s.Record(s.Push("reel: wind evenly\n\nIt jammed.\n\nFixes #7\nCloses #95\nCloses https://github.com/sky/orrery/pull/111\nReviewed-by: Kite")).Authored = 2
	s.Step = time.Minute
	s.Push("NOTES: synced\n\nCloses #3 is what it used to say.")
	h := s.Snapshot()
	h.Rows = h.Rows[:4]
	expectRows(t, h, func(_ model.Row, m *model.Merge) string { return fmt.Sprint(len(m.Commits), " ", m.URL) },
		"111 2 https://github.com/sky/orrery/pull/111", "110 2 https://github.com/sky/orrery/pull/110", "109 1 https://github.com/sky/orrery/pull/109")
	if m := h.Merges[h.Numbered(109)[0]]; m.Fixes != nil || m.Body != "" {
		t.Errorf("#109 fixes %q, and says %q", m.Fixes, m.Body)
	}
}

func TestElsewhereAClosingLineNamesAnIssue(t *testing.T) {
	for name, c := range map[string]struct {
		remote  string
		message func(i int) string
	}{
		"among squashes": {"", func(i int) string { return fmt.Sprintf("Work (#%d)", 100+i) }},
		"now and then":   {"", func(int) string { return "Work" }},
		"at every age":   {"", func(i int) string { return fmt.Sprintf("Work\n\nCloses #%d", 1+i*997%3000) }},
		"on GitLab":      {"https://gitlab.com/sky/orrery", func(i int) string { return fmt.Sprintf("Work\n\nCloses #%d", 100+i) }},
	} {
		s := story.New()
		s.Build.Remote = c.remote
		for i := range 20 {
			s.Push(c.message(i))
		}
		s.Push("Mend the reel\n\nCloses #120")
		if m := s.Snapshot().Merges[0]; m.Number != 0 || !slices.Equal(m.Fixes, []string{"#120"}) {
			t.Errorf("%s: got #%d, which fixes %q", name, m.Number, m.Fixes)
		}
	}
}

func TestAPublishedCopyHasItsSourcesNumbers(t *testing.T) {
	origin := "\n\nFoundry-commit: " + strings.Repeat("1", 40)
	for body, url := range map[string]string{"": "", "\n\nFixes sky/foundry#3": "https://github.com/sky/foundry/pull/"} {
		s := story.New()
		s.Build.Remote = "https://github.com/sky/kiln"
		s.Merge(3, "wren/a", "Add a licence")
		s.Merge(90210, "wren/heat", "Heat the oven"+body+origin)
		s.Push("Sync go.mod")
		s.Push("Turn the wheel" + origin)
		s.Push("Test the wheel" + origin)
		s.Push("Merge pull request #90211 from wren/wheel\n\nAdd a wheel" + origin)
		link := func(number string) string {
			if url == "" {
				return ""
			}
			return " " + url + number
		}
		expectRows(t, s.Snapshot(), func(_ model.Row, m *model.Merge) string {
			return strings.TrimSpace(fmt.Sprint(len(m.Commits), " ", m.URL))
		},
			"90211 2"+link("90211"), "90210 1"+link("90210"), "3 1 https://github.com/sky/kiln/pull/3")
	}
}

func TestNumbersFromBeforeARestartHaveNoURL(t *testing.T) {
	for name, c := range map[string]struct {
		runs    [][2]int
		without int
	}{
		"a restart":            {[][2]int{{200, 220}, {5, 30}}, 20},
		"one that catches up":  {[][2]int{{60, 80}, {5, 120}}, 20},
		"a fork's numbers":     {[][2]int{{200, 220}, {5, 15}, {220, 240}}, 0},
		"a few long in review": {[][2]int{{200, 220}, {5, 7}, {220, 240}}, 0},
	} {
		s := story.New()
		s.Build.Remote = "https://github.com/sky/orrery"
		for _, run := range c.runs {
			for n := run[0]; n < run[1]; n++ {
				s.Merge(n, "wren/a", "Work")
			}
		}
		var oldestFirst []bool
		for _, m := range slices.Backward(s.Snapshot().Merges) {
			if m.Number != 0 {
				oldestFirst = append(oldestFirst, m.URL != "")
			}
		}
		if slices.Index(oldestFirst, true) != c.without || slices.Contains(oldestFirst[c.without:], false) {
			t.Errorf("%s: these have a URL: %v", name, oldestFirst)
		}
	}
}

func TestGerritsNumberBeatsOneInTheSubject(t *testing.T) {
	s := story.New()
	s.Push("Park the dome (#12)\n\nChange-Id: I0123456789abcdef\nReviewed-on: https://review.example.com/c/orrery/+/4567")
	if m := s.Snapshot().Merges[0]; m.Number != 4567 || m.URL != "https://review.example.com/c/orrery/+/4567" {
		t.Errorf("got #%d at %q", m.Number, m.URL)
	}
}
