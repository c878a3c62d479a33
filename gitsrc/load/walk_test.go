package load

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mergelog/gitsrc/internal/gittest"
)

func TestSideBranchesAreReadTogether(t *testing.T) {
	t.Parallel()
	const merges = 2*minShare + 1
	r := gittest.New(t, "--bare")
	var stream strings.Builder
	commit := func(branch string, mark int, message, more string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :%d\ncommitter Wren <wren@example.com> %d +0000\ndata %d\n%s\n%s", branch, mark, 1_600_000_000+mark, len(message), message, more)
	}
	commit("main", 1, "Start", "")
	// Each pull request goes on from the one before, so the readers meet on one chain.
	for n := 1; n <= merges; n++ {
		commit("topic", 2*n, "Tune the mount", fmt.Sprintf("from :%d\n", max(1, 2*n-2)))
		commit("main", 2*n+1, fmt.Sprintf("Merge pull request #%d from wren/topic", n), fmt.Sprintf("merge :%d\n", 2*n))
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	h := load(t, r.Dir, Options{})
	expect(t, fmt.Sprint(len(h.Graph.Commits), len(h.Merges), len(h.Merges[0].Commits)), fmt.Sprint(2*merges+1, merges+1, 1))

	// Without the oldest pull request's commit, whichever reader meets the gap fails the load.
	oldest := r.Git("rev-parse", fmt.Sprintf("topic~%d", merges-1))
	kept := strings.Replace(r.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")+"\n", oldest+"\n", "", 1)
	name, _ := r.Read("objects/pack/*.pack")
	r.Pipe(kept, "pack-objects", "--quiet", "objects/pack/pack")
	r.Check(os.Remove(r.Path(name)))
	r.Check(os.Remove(r.Path(strings.TrimSuffix(name, "pack") + "idx")))
	expectError(t, r.Dir, Options{}, oldest[:8])
}
