package build_test

import (
	"slices"
	"strings"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
)

func TestReviewersComeFromWhatMergesRecord(t *testing.T) {
	for message, want := range map[string]string{
		"Auto merge of #7 - wren:a, r=kite,lark\n\nPark":                                                                    "kite lark",
		"Merge #7\n\n7: Park r=kite a=wren\n\nIt drifted.":                                                                  "kite",
		"Merged in a (pull request #7)\n\nPark\n\nApproved-by: Kite Heron\nApproved-by: Lark <l@x.y>":                       "Kite Heron Lark",
		"Park\n\nChange-Id: I01\nReviewed-by: K. Heron <kite@example.com>\nReviewed-by: ci-bot <b@x.y>":                     "Kite Heron",
		"Park (#7)\n\nACKED-BY: @kite\nAcked-by: Kite":                                                                      "kite",
		"Park (#7)\n\nApproved by: https://github.com/kite, https://github.com/lark":                                        "kite lark",
		"Merge sky/orrery#7: Park\n\nACKs for top commit:\n  kite:\n    ACK 1234567\n  lark:\n    utACK\n\nTree-SHA512: 00": "kite lark",
		"Park (#7)\n\nReviewed-by: TBD\nApproved by: the steering group at its last meeting":                                "",
		"Park (#7)\n\nSet r=3, as reviewed by the team.":                                                                    "",
	} {
		s := story.New()
		s.Author, s.Email = "Kite Heron", "kite@example.com"
		s.Push("Begin")
		s.Author, s.Email = "Wren Finch", ""
		s.Push(message)
		if got := strings.Join(s.Snapshot().Merges[0].Reviewers, " "); got != want {
			t.Errorf("%q: got %q", message, got)
		}
	}
}

func TestReviewersComeFromTheForgeAndFromAPullRequestsCommits(t *testing.T) {
	s := story.New()
	merge := s.Push("Merge pull request #7 from wren/a\n\nPark", s.Commit("Park\n\nAcked-by: Lark Tern <lark@example.com>", s.Head))
	s.Build.Pulls = []model.Pull{{Number: 7, Commit: merge, Reviewers: []string{"kite"}}}
	if got := s.Snapshot().Merges[0].Reviewers; !slices.Equal(got, []string{"kite", "Lark Tern"}) {
		t.Errorf("got %q", got)
	}
}
