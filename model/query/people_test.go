package query_test

import (
	"fmt"
	"testing"
	"time"

	"mergelog/model/internal/story"
	"mergelog/model/query"
)

func TestAGlobStandsForAtMostFiftyOwnedFiles(t *testing.T) {
	q, err := query.Parse("path:*.proto", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	for matching, want := range map[int]int{49: 49, 50: 50, 51: 50} {
		s := story.New()
		for i := range matching {
			s.Touch(s.Push("Add a message"), fmt.Sprint(i, ".proto"))
		}
		if got := q.OwnedFiles(s.Snapshot()); len(got) != want {
			t.Errorf("of %d files: got %d", matching, len(got))
		}
	}
}
