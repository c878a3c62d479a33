package release_test

import (
	"fmt"
	"testing"

	"mergelog/model/internal/story"
)

func TestOldPlainTagsGiveWayOnlyToAFarLargerFamily(t *testing.T) {
	for size, want := range map[int]string{10: "", 11: "engine-1.0.0"} {
		s := story.New()
		for _, tag := range []string{"v0.1.0", "v0.2.0"} {
			s.Push("Begin")
			s.Tag(tag)
		}
		s.Merge(1, "wren/a", "Add the engine")
		for minor := range size {
			s.Push("Go on")
			s.Tag(fmt.Sprintf("engine-1.%d.0", minor))
		}
		h := s.Snapshot()
		if got := h.Merges[h.Numbered(1)[0]].FirstRelease; got != want {
			t.Errorf("beside %d tags of the engine, the first release is %q, want %q", size, got, want)
		}
	}
}
