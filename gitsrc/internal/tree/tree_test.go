package tree

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	var history []Change
	for i := range len(trees) - 1 {
		history = append(history, Change{model.Hash(plumbing.NewHash(trees[i+1])), model.Hash(plumbing.NewHash(trees[i]))})
	}
	swept, errs := sweepAll(t.Context(), &d, history...)
	r.Check(errors.Join(errs...))
	for i, change := range history {
		before, after := plumbing.Hash(change.Before), plumbing.Hash(change.After)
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

		if !slices.Equal(swept[i], paths) {
			t.Errorf("a sweep found %q\nwant %q", swept[i], paths)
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

// sweepAll returns each change's paths and error.
func sweepAll(ctx context.Context, d *Differ, changes ...Change) ([][]string, []error) {
	paths := make([][]string, len(changes))
	outcomes := d.Sweep(ctx, changes, func(path []byte, by []int32) {
		for _, i := range by {
			paths[i] = append(paths[i], string(path))
		}
	})
	errs := make([]error, len(changes))
	for i, outcome := range outcomes {
		errs[i] = outcome.Err
	}
	return paths, errs
}

func TestASweepReadsEachTreeOnceAndFailsOnlyTheChangesThatLackOne(t *testing.T) {
	// Root N holds src, which is tree N+10, and that holds version N of one file. Version 1 of src is absent.
	absent, reads := errors.New("absent"), map[model.Hash]int{}
	d := Differ{Read: func(h model.Hash) ([]byte, error) {
		reads[h]++
		switch {
		case h[0] == 11:
			return nil, absent
		case h[0] > 10:
			return []byte(entry("100644", "kiln.go", h)), nil
		}
		return []byte(entry("40000", "src", model.Hash{h[0] + 10})), nil
	}}
	history := []Change{{model.Hash{3}, model.Hash{4}}, {model.Hash{2}, model.Hash{3}}, {model.Hash{1}, model.Hash{2}}}
	paths, errs := sweepAll(t.Context(), &d, history...)
	if got := fmt.Sprint(paths, errs); got != "[[src/kiln.go] [src/kiln.go] []] [<nil> <nil> absent]" {
		t.Errorf("got %s", got)
	}
	if len(reads) != 8 || slices.Max(slices.Collect(maps.Values(reads))) != 1 {
		t.Errorf("read %v", reads)
	}

	clear(reads)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, errs := sweepAll(cancelled, &d, history...); !errors.Is(errs[0], context.Canceled) || len(reads) > 0 {
		t.Errorf("once cancelled, it read %d trees and gave %v", len(reads), errs)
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
		d = Differ{Read: d.Read}
		if got := d.Sweep(t.Context(), []Change{{After: model.Hash{1}}, {}}, func([]byte, []int32) {}); !errors.Is(got[0].Err, ErrLimit) || got[1].Err != nil {
			t.Errorf("%s, in a sweep: got %v", name, got)
		}
	}
}

func TestChangesToTheSamePathsHaveTheSameSample(t *testing.T) {
	// Root N holds a file, and src with two more. Each has version N.
	d := Differ{Read: func(h model.Hash) ([]byte, error) {
		if h[1] == 0 {
			return []byte(entry("40000", "src", model.Hash{h[0], 1}) + entry("100644", "zone", h)), nil
		}
		return []byte(entry("100644", "glaze.go", model.Hash{h[0], 2}) + entry("100644", "kiln.go", model.Hash{h[0], 3})), nil
	}}
	changes := []Change{{model.Hash{1}, model.Hash{2}}, {model.Hash{3}, model.Hash{3}}, {model.Hash{4}, model.Hash{5}}}
	kiln := func(before, after byte) Outcome {
		return Outcome{Sample: Sample{"kiln.go", Edit{Entry{0o100644, model.Hash{before, 3}}, Entry{0o100644, model.Hash{after, 3}}}}}
	}
	if got := d.Sweep(t.Context(), changes, func([]byte, []int32) {}); !slices.Equal(got, []Outcome{kiln(1, 2), {}, kiln(4, 5)}) {
		t.Errorf("got %v", got)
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
	f.Add("", entry("100644", "a/", model.Hash{7})+entry("40000", "a", model.Hash{3}))
	f.Add("100644 cut short\x00", "9 x")
	f.Fuzz(func(t *testing.T, before, after string) {
		newDiffer := func() *Differ {
			trees := map[model.Hash]string{{1}: before, {2}: after, {3}: entry("100644", "c", model.Hash{8})}
			return &Differ{Read: func(h model.Hash) ([]byte, error) {
				// Each is read once, so that no tree holds itself.
				defer delete(trees, h)
				return []byte(trees[h]), nil
			}}
		}
		_ = newDiffer().Diff(model.Hash{1}, model.Hash{2}, func(path []byte, a, b Entry) {
			if len(path) == 0 || a == b || a.IsDir() || b.IsDir() {
				t.Errorf("not a changed file: %q %v %v", path, a, b)
			}
		})
		if paths, _ := sweepAll(t.Context(), newDiffer(), Change{model.Hash{1}, model.Hash{2}}); slices.Contains(paths[0], "") {
			t.Errorf("a sweep found an empty path among %q", paths)
		}
	})
}
