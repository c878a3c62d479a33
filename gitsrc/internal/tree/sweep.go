package tree

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mergelog/model"
)

// Change is the trees before and after something was done.
type Change struct{ Before, After model.Hash }

// Sweep compares many changes at once. It calls visit once for each file that any of them touches, in git's order,
// with the positions of those that do. It returns each change's error; a change that has one may have been visited in part.
//
// It goes through all the versions of one directory before it starts on the next. A pack stores those as deltas of
// each other, so this is quicker than Diff for changes that follow each other in a history, newest first.
func (d *Differ) Sweep(ctx context.Context, changes []Change, visit func(path []byte, changes []int32)) []error {
	s := sweep{Differ: d, visit: visit, used: make([]usage, len(changes)), errs: make([]error, len(changes))}
	roots := make([]step, len(changes))
	for i, change := range changes {
		roots[i] = step{int32(i), change}
	}
	d.path = d.path[:0]
	s.directory(ctx, roots, 0)
	return s.errs
}

type sweep struct {
	*Differ
	visit func(path []byte, changes []int32)
	// used and errs have an element for each change.
	used []usage
	errs []error
}

// step is what one change did to one directory.
type step struct {
	change int32
	Change
}

// touches are the changes to one name in a directory. A directory's name ends in a slash, and so sorts in git's order.
type touches struct {
	asFile []int32
	asDir  []step
}

// directory follows the steps of the directory at s.path down to their files.
func (s *sweep) directory(ctx context.Context, steps []step, depth int) {
	byName := s.touchedNames(ctx, steps, depth)
	parent := len(s.path)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		s.path = append(s.path[:parent], name...)
		touched := byName[name]
		if touched.asFile != nil {
			s.visit(s.path, touched.asFile)
		}
		if touched.asDir != nil {
			s.directory(ctx, touched.asDir, depth+1)
		}
	}
}

// touchedNames compares the two trees of each step.
func (s *sweep) touchedNames(ctx context.Context, steps []step, depth int) map[string]*touches {
	byName, parent := map[string]*touches{}, len(s.path)
	for _, at := range steps {
		s.errs[at.change] = cmp.Or(s.errs[at.change], ctx.Err())
		if s.errs[at.change] != nil {
			continue
		}
		s.errs[at.change] = s.compare(at.Before, at.After, depth, &s.used[at.change], func(before, after Entry) error {
			name := s.path[parent:]
			touched := byName[string(name)]
			if touched == nil {
				touched = new(touches)
				byName[string(name)] = touched
			}
			if before.IsDir() || after.IsDir() {
				touched.asDir = append(touched.asDir, step{at.change, Change{before.Hash, after.Hash}})
			} else {
				touched.asFile = append(touched.asFile, at.change)
			}
			return nil
		})
	}
	return byName
}
