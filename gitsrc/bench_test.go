//go:build unix

package gitsrc_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
)

func hashesIn(list string) (hashes []plumbing.Hash) {
	for digits := range strings.FieldsSeq(list) {
		hashes = append(hashes, plumbing.NewHash(digits))
	}
	return hashes
}

// BenchmarkCommits reads the commits that a load reads.
func BenchmarkCommits(b *testing.B) {
	r := gittest.Large(b)
	repo, commits := open(b, r.Dir), hashesIn(r.Git("rev-list", "--all"))
	throughGoGit := func(objects storer.EncodedObjectStorer) {
		for _, h := range commits {
			_, err := object.GetCommit(objects, h)
			r.Check(err)
		}
	}
	gittest.Measure(b, "ours", func() {
		objects := repo.NewReader(gitsrc.LargeCache / 4)
		for _, h := range commits {
			_, err := objects.Commit(model.Hash(h))
			r.Check(err)
		}
	})
	gittest.Measure(b, "go-git decoder", func() { throughGoGit(repo.NewReader(gitsrc.LargeCache / 4)) })
	gittest.Measure(b, "go-git decoder and packs", func() {
		objects := filesystem.NewStorageWithOptions(osfs.New(r.GitDir()), cache.NewObjectLRUDefault(), filesystem.Options{KeepDescriptors: true})
		throughGoGit(objects)
		r.Check(objects.Close())
	})
}

// BenchmarkTrees finds the paths of the newest 300 changes. A load finds those of all.
func BenchmarkTrees(b *testing.B) {
	r := gittest.Large(b)
	repo, roots := open(b, r.Dir), hashesIn(r.Git("log", "--first-parent", "-301", "--format=%T"))
	gittest.Measure(b, "ours", func() {
		differ := repo.NewReader(gitsrc.LargeCache / 2).NewDiffer()
		for i := range roots[1:] {
			r.Check(differ.Diff(model.Hash(roots[i+1]), model.Hash(roots[i]), func([]byte, tree.Entry, tree.Entry) {}))
		}
	})
	gittest.Measure(b, "go-git", func() {
		objects := repo.NewReader(gitsrc.LargeCache / 2)
		var after *object.Tree
		for _, root := range roots {
			before, err := object.GetTree(objects, root)
			r.Check(err)
			if after != nil {
				_, err = object.DiffTree(before, after)
				r.Check(err)
			}
			after = before
		}
	})
}

// BenchmarkSweep finds the paths of the whole mainline, in runs as a load does, and one change at a time.
func BenchmarkSweep(b *testing.B) {
	r := gittest.Large(b)
	repo, roots := open(b, r.Dir), hashesIn(r.Git("log", "--first-parent", "--format=%T"))
	var changes []tree.Change
	for i := range roots[1:] {
		changes = append(changes, tree.Change{Before: model.Hash(roots[i+1]), After: model.Hash(roots[i])})
	}
	gittest.Measure(b, "in runs", func() {
		differ := repo.NewReader(2 * gitsrc.SmallCache).NewDiffer()
		for run := range slices.Chunk(changes, 4096) {
			for _, outcome := range differ.Sweep(b.Context(), run, func([]byte, []int32) {}) {
				r.Check(outcome.Err)
			}
		}
	})
	gittest.Measure(b, "one at a time", func() {
		differ := repo.NewReader(gitsrc.LargeCache / 2).NewDiffer()
		for _, change := range changes {
			r.Check(differ.Diff(change.Before, change.After, func([]byte, tree.Entry, tree.Entry) {}))
		}
	})
}

// BenchmarkBlobs reads the files of the newest 2,000 changes, as code: does. The clone must have them.
func BenchmarkBlobs(b *testing.B) {
	r := gittest.Large(b)
	repo := open(b, r.Dir)
	blobs := hashesIn(r.Git("rev-list", "--first-parent", "-2000", "--objects", "--no-object-names", "--filter=object:type=blob", "--filter-provided-objects", "HEAD"))
	readAll := func(read func(*gitsrc.Reader, model.Hash) ([]byte, error)) func() {
		return func() {
			objects := repo.NewReader(gitsrc.LargeCache)
			for _, h := range blobs {
				_, err := read(objects, model.Hash(h))
				r.Check(err)
			}
		}
	}
	gittest.Measure(b, "ours", readAll(func(objects *gitsrc.Reader, h model.Hash) ([]byte, error) {
		return objects.Borrow(h, plumbing.BlobObject)
	}))
	gittest.Measure(b, "go-git", readAll((*gitsrc.Reader).Blob))
}

// BenchmarkFind looks up one file in the newest 500 trees, as blame does.
func BenchmarkFind(b *testing.B) {
	r := gittest.Large(b)
	repo, roots := open(b, r.Dir), hashesIn(r.Git("log", "--first-parent", "-500", "--format=%T"))
	files := strings.Split(r.Git("ls-tree", "-r", "-z", "--name-only", "HEAD"), "\x00")
	path := files[len(files)/2]
	gittest.Measure(b, "ours", func() {
		differ := repo.NewReader(gitsrc.SmallCache).NewDiffer()
		for _, root := range roots {
			_, err := differ.Find(model.Hash(root), path)
			r.Check(err)
		}
	})
	gittest.Measure(b, "go-git", func() {
		objects := repo.NewReader(gitsrc.SmallCache)
		for _, root := range roots {
			listing, err := object.GetTree(objects, root)
			r.Check(err)
			// The older trees may lack the file.
			_, _ = listing.FindEntry(path)
		}
	})
}
