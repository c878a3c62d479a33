package tree

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"mergelog/gitsrc/internal/gittest"
	"mergelog/model"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

func TestDiffAgreesWithGitAndGoGit(t *testing.T) {
	// These names sort differently as files and as directories.
	names, modes := []string{"a", "a.b", "a-b", "a0", "é"}, []string{"100644", "100644", "100755", "120000"}
	r, random := gittest.New(t), rand.New(rand.NewPCG(1, 1))
	var script strings.Builder
	for range 40 {
		script.WriteString("commit refs/heads/main\ncommitter W <w@example.com> 1 +0000\ndata 0\n")
		for range 1 + random.IntN(5) {
			path := names[random.IntN(len(names))]
			for random.IntN(2) == 0 {
				path += "/" + names[random.IntN(len(names))]
			}
			if random.IntN(5) == 0 {
				fmt.Fprintf(&script, "D %s\n", path)
			} else {
				fmt.Fprintf(&script, "M %s inline %s\ndata 1\n%d\n", modes[random.IntN(len(modes))], path, random.IntN(2))
			}
		}
	}
	r.Pipe(script.String(), "fast-import")
	goGit := filesystem.NewStorage(osfs.New(r.Path(".git")), cache.NewObjectLRUDefault())
	d := Differ{Read: func(h model.Hash) ([]byte, error) { return []byte(r.Pipe("", "cat-file", "tree", h.String())), nil }}

	trees := strings.Fields(r.Git("log", "--format=%T"))
	for i := range len(trees) - 1 {
		before, after := plumbing.NewHash(trees[i+1]), plumbing.NewHash(trees[i])
		var got, paths, theirs []string
		r.Check(d.Diff(model.Hash(before), model.Hash(after), func(path []byte, a, b Entry) {
			got, paths = append(got, fmt.Sprintf(":%06o %06o %s %s %s", a.Mode, b.Mode, a.Hash, b.Hash, path)), append(paths, string(path))
		}))
		var want []string
		for line := range strings.Lines(r.Git("-c", "core.quotePath=false", "diff-tree", "-r", trees[i+1], trees[i])) {
			want = append(want, strings.Join(slices.Delete(strings.Fields(line), 4, 5), " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q\ngit %q", got, want)
		}

		a, errA := object.GetTree(goGit, before)
		b, errB := object.GetTree(goGit, after)
		changes, err := object.DiffTree(a, b)
		r.Check(errors.Join(errA, errB, err))
		for _, c := range changes {
			theirs = append(theirs, max(c.From.Name, c.To.Name))
		}
		if slices.Sort(paths); !slices.Equal(paths, slices.Sorted(slices.Values(theirs))) {
			t.Errorf("got %q\ngo-git %q", paths, theirs)
		}
	}
}

func entry(mode, name string, h model.Hash) string { return mode + " " + name + "\x00" + string(h[:]) }

func TestLimits(t *testing.T) {
	for name, content := range map[string]func(model.Hash) string{
		"a tree inside itself": func(h model.Hash) string { return entry("40000", "a", h) },
		"billions of files": func(h model.Hash) string {
			if h[0] == 32 {
				return entry("100644", "file", h)
			}
			return entry("40000", "a", model.Hash{h[0] + 1}) + entry("40000", "b", model.Hash{h[0] + 1})
		},
	} {
		d := Differ{Read: func(h model.Hash) ([]byte, error) { return []byte(content(h)), nil }}
		if err := d.Diff(model.Hash{}, model.Hash{1}, func([]byte, Entry, Entry) {}); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRepeatedTreesYieldFewBytesInAll(t *testing.T) {
	long := strings.Repeat("n", 100)
	d := Differ{Read: func(h model.Hash) ([]byte, error) {
		if h[0] == 19 {
			return []byte(entry("100644", "file", h)), nil
		}
		return []byte(entry("40000", "a"+long, model.Hash{h[0] + 1}) + entry("40000", "b"+long, model.Hash{h[0] + 1})), nil
	}}
	size := 0
	count := func(path []byte, _, _ Entry) { size += len(path) }
	for range 5 {
		if err := d.Diff(model.Hash{}, model.Hash{1}, count); !errors.Is(err, ErrLimit) {
			t.Errorf("got %v", err)
		}
	}
	if size > MaxPathBytes {
		t.Errorf("got %d bytes of paths", size)
	}
	if err := d.Diff(model.Hash{}, model.Hash{17}, count); err != nil {
		t.Errorf("a small change after those: %v", err)
	}
}

func FuzzTree(f *testing.F) {
	f.Add(entry("100644", "a", model.Hash{7})+entry("40000", "b", model.Hash{3}), entry("100755", "a", model.Hash{7})+entry("160000", "b", model.Hash{9}))
	f.Add("100644 cut short\x00", "9 x")
	f.Fuzz(func(t *testing.T, before, after string) {
		trees := map[model.Hash]string{{1}: before, {2}: after, {3}: entry("100644", "c", model.Hash{8})}
		d := Differ{Read: func(h model.Hash) ([]byte, error) {
			// Each is read once, so that no tree holds itself.
			defer delete(trees, h)
			return []byte(trees[h]), nil
		}}
		_ = d.Diff(model.Hash{1}, model.Hash{2}, func(path []byte, a, b Entry) {
			if len(path) == 0 || a == b || a.IsDir() || b.IsDir() {
				t.Errorf("not a changed file: %q %v %v", path, a, b)
			}
		})
	})
}
