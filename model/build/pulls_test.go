package build_test

import (
	"fmt"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/internal/story"
)

func record(s *story.Story, pull model.Pull) {
	if pull.MergedAt == 0 {
		pull.MergedAt = s.Now.Unix()
	}
	pull.Title, pull.Body = fmt.Sprint("Title ", pull.Number), fmt.Sprint("Body ", pull.Number)
	s.Build.Pulls = append(s.Build.Pulls, pull)
}

func TestARecordJoinsOnlyItsOwnMerge(t *testing.T) {
	s := story.New()
	unknown := model.Hash{1}
	record(s, model.Pull{Number: 1, Commit: s.Merge(1, "wren/a", "By its hash")})
	s.Merge(2, "wren/a", "By number and time")
	record(s, model.Pull{Number: 2, Commit: unknown})
	s.Merge(3, "wren/a", "Another project's, a week apart")
	record(s, model.Pull{Number: 3, Commit: unknown, MergedAt: s.Now.AddDate(0, 0, 7).Unix()})
	s.Merge(4, "wren/a", "Another project's, on the same day")
	record(s, model.Pull{Number: 4, Commit: s.Push("The fork's own fourth")})
	record(s, model.Pull{Number: 5, Commit: s.Merge(900, "wren/a", "Fast-forwarded into a fork")})
	record(s, model.Pull{Number: 6, Commit: s.Push("Ends in an issue's number (#77)")})
	expectRows(t, s.Snapshot(), func(_ model.Row, m *model.Merge) string { return m.Body },
		"6 Body 6", "900", "4 Body 4", "4", "3", "2 Body 2", "1 Body 1")
}

func TestRebasesAndFastForwardsGetOneRowEach(t *testing.T) {
	s := story.New()
	base := s.Push("A direct commit")
	s.Push("Forwarded, first")
	last := s.Push("Forwarded, second")
	record(s, model.Pull{Number: 1, Commit: last, Head: last, Base: base})

	s.Step = time.Second
	s.Push("Pushed a moment before")
	s.Push("Rebased, first")
	record(s, model.Pull{Number: 2, Commit: s.Push("Rebased, second"), Commits: 2})
	s.Push("Pushed a moment before")
	record(s, model.Pull{Number: 3, Commit: s.Push("Squashed (#3)"), Commits: 5})
	h := s.Snapshot()
	expectRows(t, h, func(_ model.Row, m *model.Merge) string { return fmt.Sprint(m.Title, " of ", len(m.Commits)) },
		"3 Title 3 of 1", "2 Title 2 of 2", "1 Title 1 of 2")
	if _, direct := h.Count(); direct != 4 {
		t.Errorf("got %d direct commits, want 4", direct)
	}
}

func TestTheForgeWinsOverTheMessage(t *testing.T) {
	s := story.New()
	s.Build.Pulls = []model.Pull{{
		Number: 1, Commit: s.Merge(1, "wren/a", "Old title\n\nFixes #7\n```release-note\nOld note.\n```", "dome/a.go"),
		Title: "New\ntitle", Body: "```release-note\nNew note.\n```", Login: "kite", Milestone: "v2", Fixes: []string{"#8"},
		Labels: []string{"type: bug", "A-parser", "sig/Node", "good first issue", "type-checker", "✨ enhancement", "breaking change"},
	}}
	expectRows(t, s.Snapshot(), func(row model.Row, m *model.Merge) string {
		said := fmt.Sprint(m.Title, "|", m.Note, "|", m.Author, "|", m.Milestone, m.Fixes, m.ActionRequired)
		for _, l := range s.Snapshot().LabelsOf(row) {
			said += "|" + l.Name
		}
		return said
	}, "1 New title|New note.|kite|v2[#8 #7] true|sig/node|area/parser|kind/bug|good first issue|type-checker|kind/feature|breaking change")
}

func TestAnAutomaticRebaseJoinsTheCommitThatItMade(t *testing.T) {
	s := story.New()
	s.Step = time.Hour
	before := func(n byte) model.Pull {
		return model.Pull{Number: int(n), Commit: model.Hash{n}, Head: model.Hash{n}, Commits: 1}
	}
	s.Push("Title 1")
	s.Push("Title 1")
	record(s, before(1))

	s.Push("Rebased, first")
	last := s.Push("Rebased, second")
	described := before(2)
	described.Commits, described.HeadSubject, described.HeadAuthored = 2, "Rebased, second", s.Record(last).Authored
	described.MergedAt = s.Now.Add(time.Hour).Unix()
	record(s, described)

	// The clone has not fetched this one, and has an older commit of the same subject.
	s.Push("Title 3")
	unfetched := before(3)
	unfetched.MergedAt = s.Now.Add(time.Hour).Unix()
	record(s, unfetched)
	h := s.Snapshot()
	expectRows(t, h, func(_ model.Row, m *model.Merge) string {
		return fmt.Sprint(len(m.Commits), " at ", s.Now.Unix()-m.Time)
	},
		"2 2 at 3600", "1 1 at 10800")
}
