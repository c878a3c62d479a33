package model_test

import (
	"slices"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
)

func TestWhatIsNewGoesByCommitsAndOnlyThenByTheClock(t *testing.T) {
	s := story.New()
	fork := s.Merge(1, "wren/a", "Seen")
	s.Merge(2, "wren/b", "Seen too")
	// The next merges are dated before this visit, as if they were fetched after it.
	closed := s.Now.AddDate(0, 0, 1)
	visit := s.Snapshot().Visit(closed.Unix())
	s.Merge(3, "wren/c", "Fetched late")
	s.BranchAt(fork, "release-1.0", func() {
		s.Merge(4, "wren/d", "Old, on a branch not seen before")
		s.Now = closed
		s.Merge(5, "wren/e", "New there")
	})
	newNumbers := func() (numbers []int) {
		h := s.Snapshot()
		h.LastVisit = visit
		for row, m := range h.Merges {
			if h.IsNew()(model.Row(row)) {
				numbers = append(numbers, m.Number)
			}
		}
		return numbers
	}
	if got := newNumbers(); !slices.Equal(got, []int{5, 3}) {
		t.Errorf("got %v", got)
	}
	visit.Tips[0].Commit = model.Hash{1}
	if got := newNumbers(); !slices.Equal(got, []int{5}) {
		t.Errorf("after the branch was rewritten, got %v", got)
	}
}

func TestTheFirstMergeOfABranchIsNewHoweverLateItIsFetched(t *testing.T) {
	s := story.New()
	fork := s.Merge(1, "wren/a", "Seen")
	s.Branch("origin/release-1.0", func() {})
	visit := s.Snapshot().Visit(s.Now.AddDate(0, 0, 1).Unix())
	s.Build.Branches = nil
	s.BranchAt(fork, "release-1.0", func() { s.Merge(2, "wren/b", "Fetched late") })
	h := s.Snapshot()
	h.LastVisit = visit
	if isNew := h.IsNew(); !isNew(h.Numbered(2)[0]) || isNew(h.Numbered(1)[0]) {
		t.Errorf("only #2 is new since %+v", visit)
	}
}

func TestAVisitMarksOnlyWhatItCouldHaveShown(t *testing.T) {
	s := story.New()
	first := s.Merge(1, "wren/a", "Seen")
	visit := s.Snapshot().Visit(s.Now.Unix())
	second := s.Merge(2, "wren/b", "Fetched")
	s.Merge(3, "wren/c", "Fetched too")
	s.BranchAt(first, "release-1.0", func() { s.Merge(4, "wren/d", "On a branch that is new") })
	// browse closes the browser on a range, and returns what is then new.
	browse := func(tip model.Hash, excluded ...model.CommitID) (numbers []int) {
		h := *s.Snapshot()
		h.Tip, h.Rows, h.LastVisit = tip, h.Select(h.Graph.Find(tip), excluded), visit
		visit = h.Visit(s.Now.AddDate(0, 0, 1).Unix())
		isNew := h.WithView(model.View{LastVisit: visit}).IsNew()
		for row, m := range h.Merges {
			if isNew(model.Row(row)) {
				numbers = append(numbers, m.Number)
			}
		}
		return numbers
	}
	if got := browse(first); !slices.Equal(got, []int{4, 3, 2}) {
		t.Errorf("after a visit to an old commit, got %v", got)
	}
	if got := browse(s.Head, s.Snapshot().Graph.Find(second)); !slices.Contains(got, 2) {
		t.Errorf("after a visit to a range above #2, got %v", got)
	}
	if got := browse(s.Head); !slices.Equal(got, []int{4}) {
		t.Errorf("after a visit to main, got %v", got)
	}
}
