package gitsrc

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mergelog/gitsrc/internal/gittest"
)

func TestTheDiffTurnsTheFirstParentIntoTheMerge(t *testing.T) {
	r := gittest.New(t)
	var long []string
	for i := range 60 {
		long = append(long, fmt.Sprintln("line", i%23))
	}
	edited := slices.Concat([]string{"first\n"}, long[:9], long[10:16], []string{"near\n"}, long[16:23], []string{"far\n"}, long[23:58])
	r.Commit("Start", "long", strings.Join(long, ""), "gone", "x\n", "open", "a\nb", "crlf", "a\r\nb\r\n", "turns/into/file", "x\n", "link", "x\n", "script", "x\n", "emptied", "x\n")
	r.Check(os.Remove(r.Path("gone")))
	r.Merge(1, "Edits", "long", strings.Join(edited, ""), "open", "a\nb\nc", "crlf", "a\r\nc\r\n", "turns", "--- a\n+++ b\n", "emptied", "", "empty", "")
	r.Check(os.Remove(r.Path("link")))
	r.Check(os.Symlink("long", r.Path("link")))
	r.Check(os.Chmod(r.Path("script"), 0o755))
	r.Merge(2, "Modes and names", "a b", "x\n", "tab\tquote\"\nline", "x\n", "租约", "\xff\n", "trailing ", "x\n")
	r.Git("clone", "--quiet", ".", "sub")
	r.Merge(3, "A submodule")
	r.At(r.Path("sub")).Commit("Moves")
	r.Merge(4, "It moves")

	repo, err := Open(r.Dir)
	r.Check(err)
	h := load(t, r.Dir, Options{})
	for _, m := range h.Merges[:4] {
		change, err := repo.Diff(context.Background(), h.Index, &m, nil)
		r.Check(err)
		var patch strings.Builder
		for _, file := range change.Files {
			patch.WriteString(file.Patch)
		}
		r.Git("read-tree", m.Hash.String()+"^")
		r.Pipe(patch.String(), "apply", "--cached")
		expect(t, r.Git("write-tree"), r.Git("rev-parse", m.Hash.String()+"^{tree}"))
	}
}

func TestFilesHaveStatusesAndCountsOrAReason(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Start", "edited", "a\nb\n", "gone", "x\n")
	r.Check(os.Remove(r.Path("gone")))
	r.Merge(1, "All sorts", "edited", "a\nc\nd\n", "binary", "\x00", "large", strings.Repeat("x\n", maxDiffedFile))
	repo, err := Open(r.Dir)
	r.Check(err)
	h := load(t, r.Dir, Options{})
	change, err := repo.Diff(context.Background(), h.Index, &h.Merges[0], nil)
	r.Check(err)
	got := ""
	for _, f := range change.Files {
		got += fmt.Sprintf("%s %s +%d -%d %s\n", f.Status, f.Path, f.Additions, f.Deletions, f.Omitted)
	}
	expect(t, got, "added binary +0 -0 binary\nmodified edited +2 -1 \ndeleted gone +0 -1 \nadded large +0 -0 "+tooLarge+"\n")
}
