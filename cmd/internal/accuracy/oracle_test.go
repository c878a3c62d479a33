package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/load"
	"mergelog/model"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

// history has a stacked pull request, a backport by hand, a release and a changelog.
func history() string {
	var out strings.Builder
	commit := func(mark int, branch, message, parents, file, content string) {
		fmt.Fprintf(&out, "commit refs/heads/%s\nmark :%d\ncommitter Wren Finch <wren@example.com> %d +0000\ndata %d\n%s\n%sM 100644 inline %s\ndata %d\n%s\n",
			branch, mark, 1_600_000_000+mark, len(message), message, parents, file, len(content), content)
	}
	commit(1, "main", "Start", "", "dome", "open\n")
	commit(2, "main", "Park", "", "dome", "parked\n")
	commit(3, "main", "Merge pull request #1 from sky/a\n\nPark", "from :1\nmerge :2\n", "dome", "parked\n")
	commit(4, "main", "Slew", "", "mount", "slew\n")
	commit(5, "main", "Merge pull request #2 from sky/top\n\nSlew", "from :3\nmerge :4\n", "mount", "slew\n")
	commit(6, "main", "Merge pull request #3 from sky/bottom\n\nMove", "from :3\nmerge :5\n", "mount", "slew\n")
	commit(7, "main", "Write notes (#4)", "", "CHANGELOG.md", "### Bug Fixes\n- The roof closes in rain (#1)\n")
	commit(8, "release-1", "Another title (#5)", "from :1\n", "dome", "parked\n")
	return out.String() + "reset refs/tags/v2.0.0\nfrom :7\n"
}

// loadHistory makes a repository of a stream for `git fast-import`, and loads it.
func loadHistory(t *testing.T, stream string) (dir string, h *model.Snapshot) {
	t.Helper()
	dir = t.TempDir()
	for _, args := range []string{"init --initial-branch=main", "fast-import --force", "remote add origin https://github.com/sky/orrery"} {
		cmd := exec.Command("git", append([]string{"-C", dir}, strings.Fields(args)...)...)
		cmd.Stdin = strings.NewReader(stream)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	repo, err := gitsrc.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	h, err = load.New(repo).Load(context.Background(), load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return dir, h
}

func TestEachCheckPassesWhatIsRightAndFailsWhatIsNot(t *testing.T) {
	dir, h := loadHistory(t, history())
	report := func() (parts []int) {
		o, err := newOracle(dir, h)
		for _, check := range []func() ([]figure, error){o.authors, o.releases, o.backports, o.nested, o.changelogs} {
			figures, checkErr := check()
			if err != nil || checkErr != nil {
				t.Fatal(err, checkErr)
			}
			parts = append(parts, figures[0].part)
		}
		return parts
	}
	if got := fmt.Sprint(report()); got != "[0 5 1 1 1]" {
		t.Errorf("got %s for what is right", got)
	}
	for row := range h.Merges {
		m := &h.Merges[row]
		if m.Author, m.FirstRelease, m.Links, m.Note = "kite", "v0.1.0", []model.Link{}, ""; m.Number == 2 {
			m.Number = 0
		}
	}
	if got := fmt.Sprint(report()); got != "[3 0 0 0 0]" {
		t.Errorf("got %s for what is wrong", got)
	}
}
