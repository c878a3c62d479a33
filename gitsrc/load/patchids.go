package load

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/cache"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/build"
)

// maxPatchFiles is the most files of a change that gets a patch id. A larger one is a vendoring, or a merge of a whole branch.
const maxPatchFiles = 500

// releaseEvery is how many changes are read before their pages are given back.
// They lie all over the pack, and each read maps far more than it needs.
const releaseEvery = 64

// patchIDs returns the ids of some changes, reading only those that known lacks, and what to remember of them.
func patchIDs(ctx context.Context, source objectSource, changes []build.Trees, known []cache.Patch) (ids []build.PatchID, all []cache.Patch) {
	remembered := make(map[build.Trees]cache.Patch, len(known))
	for _, p := range known {
		remembered[p.Trees] = p
	}
	position := map[build.Trees]int{}
	var unread []int
	objects := source.NewReader(gitsrc.SmallCache / 16)
	for _, change := range changes {
		if _, listed := position[change]; listed {
			continue
		}
		p, holds := remembered[change]
		if holds && p.Lacks != (model.Hash{}) {
			holds = gitsrc.IsAbsent(objects.HasEncodedObject(plumbing.Hash(p.Lacks)))
		}
		if !holds {
			p, unread = cache.Patch{Trees: change}, append(unread, len(all))
		}
		position[change], all = len(all), append(all, p)
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(unread)) {
		workers.Go(func() {
			objects := source.NewReader(min(gitsrc.LargeCache/4, len(unread)*gitsrc.SmallCache/16))
			r := patchReader{objects, objects.NewDiffer(), map[model.Hash]uint64{}}
			for i := int(next.Add(1)) - 1; i < len(unread) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				r.fill(&all[unread[i]])
				if i%releaseEvery == releaseEvery-1 {
					source.ReleasePages()
				}
			}
		})
	}
	workers.Wait()
	ids = make([]build.PatchID, len(changes))
	for i, change := range changes {
		ids[i] = all[position[change]].ID
	}
	return ids, all
}

type patchReader struct {
	objects *gitsrc.Reader
	differ  *tree.Differ
	// sums holds each blob's LineSum: one change's result is the next one's start.
	sums map[model.Hash]uint64
}

// fill sets a patch's id, or else the object that it lacks. Damage proves nothing
// here, and is reported where the object is asked for.
func (r patchReader) fill(p *cache.Patch) {
	id, err := r.id(p.Trees)
	var unreadable *gitsrc.ReadError
	switch {
	case errors.As(err, &unreadable):
		p.Lacks = unreadable.Hash
	case err != nil:
		// The next load finds this object, and so tries again.
		p.Lacks = p.After
	default:
		p.ID = id
	}
}

func (r patchReader) id(change build.Trees) (id build.PatchID, err error) {
	type file struct {
		path          string
		before, after tree.Entry
	}
	var files []file
	err = r.differ.Diff(change.Before, change.After, func(path []byte, before, after tree.Entry) {
		if len(files) <= maxPatchFiles {
			files = append(files, file{string(path), before, after})
		}
	})
	if err != nil || len(files) > maxPatchFiles {
		return 0, err
	}
	for _, f := range files {
		before, err := r.sum(f.before)
		if err != nil {
			return 0, err
		}
		after, err := r.sum(f.after)
		if err != nil {
			return 0, err
		}
		id = id.With([]byte(f.path), before, after)
	}
	if id == 0 {
		// It only moved lines, or changed their spacing, so nothing less than the same contents will do.
		for _, f := range files {
			id = id.With([]byte(f.path), build.LineSum([]byte(f.before.Hash.String())), build.LineSum([]byte(f.after.Hash.String())))
		}
	}
	return id, nil
}

func (r patchReader) sum(e tree.Entry) (uint64, error) {
	sum, known := r.sums[e.Hash]
	switch {
	case known || e.Mode == 0:
	case e.IsSubmodule():
		sum = build.LineSum([]byte(e.Hash.String()))
	default:
		content, err := r.objects.Borrow(e.Hash, plumbing.BlobObject)
		if err != nil {
			return 0, err
		}
		sum = build.LineSum(content)
		r.sums[e.Hash] = sum
	}
	return sum, nil
}
