package query

import (
	"fmt"
	"testing"

	"mergelog/model"
	"mergelog/model/internal/story"
)

func TestReleaseTakesAnyTagOfAnyFamily(t *testing.T) {
	s := story.New()
	for n, tags := range [][]string{{"v1.0.0-rc.1", "api/v1.0.0"}, {"v1.0.0", "v1.0.1"}, {"api/v1.1.0", "kit@1.0.0"}, {"v1.1.0"}} {
		s.Merge(n+1, "wren/a", "Work")
		for _, tag := range tags {
			s.Tag(tag)
		}
	}
	h := s.Snapshot()
	for value, want := range map[string]string{
		"v1.0.0": "[2 1]", "v1.0.1": "[2 1]", "v1.0.0-rc.1": "[1]", "1.1": "[4 3]", "api/v1.1.0": "[3 2]", "api/v1": "[3 2 1]", "kit@1.0.0": "[3 2 1]",
	} {
		var got []int
		for _, row := range run(t, h, "release:"+value).Rows {
			got = append(got, h.Merges[row].Number)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("release:%s: got %v, want %s", value, got, want)
		}
	}
}

func FuzzAncestor(f *testing.F) {
	s := story.New()
	s.Merge(1, "wren/a", "Work")
	g := s.Snapshot().Graph
	tip := g.Find(s.Head)
	for _, steps := range []string{"~", "^2~1", "^0", "^3", "~99999999999999999999", "^{tree}"} {
		f.Add(steps)
	}
	f.Fuzz(func(t *testing.T, steps string) {
		if id := ancestor(g, tip, steps); id != model.NoCommit && !g.Holds(tip, id) {
			t.Errorf("%q leads to %d, which is no ancestor", steps, id)
		}
	})
}
