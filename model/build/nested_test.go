package build_test

import (
	"fmt"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
)

func mergeOnto(s *story.Story, base model.Hash, number int, from string) model.Hash {
	return s.Commit(fmt.Sprintf("Merge pull request #%d from %s\n\nInner %[1]d", number, from), base, s.Commit("Work", base))
}

func TestStackedPullRequestsGetRowsAndAForksDoNot(t *testing.T) {
	s := atHome()
	s.Merge(500, "wren/a", "Sets the pace")
	top := mergeOnto(s, s.Commit("Middle", s.Head), 503, "sky/top")
	branch := s.Commit("Merge pull request #502 from sky/middle\n\nInner 502", s.Commit("Bottom", s.Head), top)
	squash := s.Commit("Squashed into the branch (#504)", branch)
	s.Record(squash).ByForge = true
	s.Push("Merge pull request #501 from sky/bottom\n\nOuter", s.Commit("Names an issue (#505)", squash))

	fork := mergeOnto(s, mergeOnto(s, s.Head, 3, "sky/main"), 4, "lark/fix")
	s.Push("Merge pull request #506 from kite/main\n\nFrom a fork", mergeOnto(s, mergeOnto(s, fork, 9000, "lark/far"), 500, "wren/a"))
	h := s.Snapshot()
	expectLinks(t, h, "506", "501 brought in #502, brought in #504", "504 merged via #501", "502 brought in #503, merged via #501", "503 merged via #502", "500")
	if rows := h.Bringing(h.Graph.Commits[h.Graph.Find(top)].Parents[1]); len(rows) != 1 || h.Merges[rows[0]].Number != 503 {
		t.Errorf("a commit of #503 leads to rows %v", rows)
	}
}

func TestAnImportedHistorysNumbersGetNoRows(t *testing.T) {
	for _, message := range []string{"Add 'lib/' from commit 'abc'\n\ngit-subtree-dir: lib", "Merge remote-tracking branch 'lib/main'", "Merge pull request #9 from sky/import"} {
		s := atHome()
		s.Merge(7, "wren/a", "Ours")
		library := mergeOnto(s, s.Commit("Start the library"), 8, "sky/a")
		s.Push(message, library)
		s.Push("Merge commit 'def'", mergeOnto(s, library, 10, "sky/b"))
		if h := s.Snapshot(); h.Numbered(8) != nil || h.Numbered(10) != nil {
			t.Errorf("%q gave the library's pull requests rows", message)
		}
	}
}
